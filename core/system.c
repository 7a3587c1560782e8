/* Creating, copying and destroying systems. */
#include "config.h"

#include "system.h"

#include <stdlib.h>

static const char *const precision_names[] = {"float32", "compensated", "float64"};

const char *kdk_version(void)
{
    return PACKAGE_VERSION;
}

const char *kdk_precision_name(kdk_precision precision)
{
    return (size_t)precision < COUNT_OF(precision_names) ? precision_names[precision] : NULL;
}

kdk_status kdk_precision_parse(const char *name, kdk_precision *precision)
{
    if (!precision) return FAIL_NULL("precision");
    size_t index;
    kdk_status status = kdki_choose("precision", name, precision_names, COUNT_OF(precision_names), &index);
    if (!status) *precision = (kdk_precision)index;
    return status;
}

kdk_status kdk_system_create(kdk_system **system, size_t count, int dimension, kdk_precision precision)
{
    if (!system) return FAIL_NULL("system");
    if (dimension < 1 || dimension > KDK_MAX_DIMENSION)
        return FAIL(KDK_ERROR_ARGUMENT, "a body has 1 to %d components, not %d", KDK_MAX_DIMENSION,
                    dimension);
    if (!kdk_precision_name(precision))
        return FAIL(KDK_ERROR_ARGUMENT, "unknown precision %d", (int)precision);
    USE_DEFAULT_FLOAT_MODE;
    size_t width = precision == KDK_FLOAT64 ? sizeof(double) : sizeof(float);
    int row_count = dimension * (precision == KDK_COMPENSATED ? PART_COUNT : PART_X_LOW);
    kdk_status status =
        kdki_check_memory((double)count * (double)(row_count * width + 1), (double)count, "bodies");
    if (status) return status;

    kdk_system *created = calloc(1, sizeof *created);
    if (!created) return FAIL_MEMORY();
    created->count = count;
    created->dimension = dimension;
    created->precision = precision;
    created->width = width;
    created->row_count = row_count;
    created->stride = kdki_row_stride(count, width);
    created->state = kdki_array_create(created->stride, row_count);
    created->status = kdki_array_create(count, 1);
    created->landed_at = NAN;
    created->threads_used = 1;
    created->settings =
        (settings){.method = kdki_method_at(0), .backend = kdki_widest_backend(), .outer_radius = INFINITY};
    if (!created->state || !created->status) {
        kdk_system_destroy(created);
        return FAIL(KDK_ERROR_MEMORY, "out of memory for %zu bodies", count);
    }
    *system = created;
    return KDK_OK;
}

void kdk_system_destroy(kdk_system *system)
{
    if (!system) return;
    kdki_discard_plan(system);
    kdki_pool_destroy(system->pool);
    for (size_t i = 0; i < system->term_count; i++) {
        kdk_force_close(system->terms[i]->force);
        free(system->terms[i]);
    }
    for (int i = 0; i < system->column_count; i++) {
        free(system->columns[i].name);
        kdki_array_destroy(system->columns[i].values);
    }
    free(system->columns);
    for (int i = 0; i < TRACK_COUNT; i++) kdki_array_destroy(system->tracked[i]);
    for (int i = 0; i < EXTRA_COUNT; i++) kdki_array_destroy(system->extras[i]);
    kdki_array_destroy(system->clocks);
    kdki_array_destroy(system->status);
    kdki_array_destroy(system->state);
    free(system);
}

kdk_status kdki_need_extra(kdk_system *system, int extra)
{
    if (system->extras[extra]) return KDK_OK;
    double *values = kdki_array_create(system->count, sizeof *values);
    if (!values) return FAIL_MEMORY();
    for (size_t i = 0; i < system->count; i++) values[i] = NAN;
    system->extras[extra] = values;
    kdki_discard_plan(system);
    return KDK_OK;
}

kdk_status kdki_need_clocks(kdk_system *system)
{
    kdki_discard_plan(system); /* the next plan merges clocks that turn out to be equal */
    if (system->clocks) return KDK_OK;
    if (!(system->clocks = kdki_array_create(system->count, sizeof(body_clock)))) return FAIL_MEMORY();
    for (size_t i = 0; i < system->count; i++) system->clocks[i] = system->clock;
    return KDK_OK;
}

kdk_status kdki_check_bodies(const kdk_system *system, size_t first, size_t count, const void *values)
{
    if (!system || (count && !values))
        return FAIL(KDK_ERROR_ARGUMENT, "the system and the array must not be NULL");
    if (first > system->count || count > system->count - first)
        return FAIL(KDK_ERROR_ARGUMENT, "%zu bodies from index %zu are more than the system's %zu", count,
                    first, system->count);
    return KDK_OK;
}

/* Copies the chosen items into `to`, which is made first if it is NULL. Gives NULL without memory. */
static void *gather(void *to, const void *from, const size_t *bodies, size_t count, size_t size)
{
    if (!to && !(to = kdki_array_create(count, size))) return NULL;
    if (!bodies) return memcpy(to, from, count * size);
    for (size_t i = 0; i < count; i++) copy_item(to, i, from, bodies[i], size);
    return to;
}

static void gather_state(kdk_system *part, const kdk_system *whole, const size_t *bodies)
{
    if (part->precision == whole->precision) {
        for (int row = 0; row < part->row_count; row++)
            gather(row_at(part, row), row_at(whole, row), bodies, part->count, part->width);
        return;
    }
    for (state_part which = PART_X; which <= PART_V; which++)
        for (int axis = 0; axis < part->dimension; axis++)
            for (size_t i = 0; i < part->count; i++)
                kdki_set_state_value(part, which, axis, i,
                                     kdki_state_value(whole, which, axis, bodies ? bodies[i] : i));
}

static kdk_status gather_physics(kdk_system *part, const kdk_system *whole, const size_t *bodies)
{
    gather_state(part, whole, bodies);
    part->clock = whole->clock;
    part->landed_at = whole->landed_at;
    part->settings.backend = whole->settings.backend;
    part->settings.threads = whole->settings.threads;
    if (whole->clocks &&
        !(part->clocks = gather(NULL, whole->clocks, bodies, part->count, sizeof(body_clock))))
        return FAIL_MEMORY();
    for (int i = 0; i < whole->column_count; i++) {
        kdk_status status = kdki_add_column(part, whole->columns[i].name);
        if (status) return status;
        gather(part->columns[i].values, whole->columns[i].values, bodies, part->count, sizeof(double));
    }
    for (size_t i = 0; i < whole->term_count; i++) {
        kdk_status status = kdk_system_attach_force(part, whole->terms[i]->force);
        if (status) return status;
        kdk_force *own = part->terms[i]->force;
        *part->terms[i] = *whole->terms[i];
        part->terms[i]->force = own;
    }
    return KDK_OK;
}

static kdk_status gather_run(kdk_system *part, const kdk_system *whole, const size_t *bodies)
{
    part->settings = whole->settings;
    part->steps = whole->steps;
    part->body_steps = whole->body_steps;
    part->threads_used = whole->threads_used;
    gather(part->status, whole->status, bodies, part->count, 1);
    for (int i = 0; i < TRACK_COUNT; i++)
        if (whole->tracked[i] &&
            !(part->tracked[i] = gather(NULL, whole->tracked[i], bodies, part->count, part->width)))
            return FAIL_MEMORY();
    for (int i = 0; i < EXTRA_COUNT; i++)
        if (whole->extras[i] &&
            !(part->extras[i] = gather(NULL, whole->extras[i], bodies, part->count, sizeof(double))))
            return FAIL_MEMORY();
    return KDK_OK;
}

static kdk_status hand_over(kdk_system **out, kdk_system *made, kdk_status status)
{
    if (status)
        kdk_system_destroy(made);
    else
        *out = made;
    return status;
}

kdk_status kdki_select(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count,
                       kdk_precision precision)
{
    kdk_system *part;
    kdk_status status = kdk_system_create(&part, count, system->dimension, precision);
    return status ? status : hand_over(out, part, gather_physics(part, system, bodies));
}

kdk_status kdki_select_whole(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count)
{
    kdk_system *part;
    kdk_status status = kdki_select(&part, system, bodies, count, system->precision);
    return status ? status : hand_over(out, part, gather_run(part, system, bodies));
}

kdk_status kdk_system_copy(kdk_system **copy, const kdk_system *system)
{
    if (!copy || !system) return FAIL_NULL("copy and system");
    return kdki_select_whole(copy, system, NULL, system->count);
}

void kdki_copy_body(kdk_system *to, size_t to_body, const kdk_system *from, size_t from_body)
{
    for (int row = 0; row < to->row_count; row++)
        copy_item(row_at(to, row), to_body, row_at(from, row), from_body, to->width);
    to->status[to_body] = from->status[from_body];
    for (int i = 0; i < TRACK_COUNT; i++)
        if (to->tracked[i]) copy_item(to->tracked[i], to_body, from->tracked[i], from_body, to->width);
    for (int i = 0; i < EXTRA_COUNT; i++)
        if (to->extras[i]) to->extras[i][to_body] = from->extras[i][from_body];
}
