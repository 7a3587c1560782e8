#include "system.h"

#include <stdlib.h>

static const char *const precision_names[] = {"float32", "compensated", "float64"};

/* Records hold the status, clock and stop time together, whether or not those have data: see records.c. */
static const array_spec own_arrays[OWN_ARRAYS] = {
    [STATE] = {.name = "state", .item_size = LANE_WIDTH, .traits = SAVED | SAVED_BY_1_0 | CARRIED},
    [STATUSES] = {.name = "status", .item_size = 1},
    [CLOCKS] = {.name = "clock", .item_size = sizeof(body_clock), .traits = DEFINES_MOTION},
    [STOP_TIMES] = {.name = "stop_time", .item_size = sizeof(double)},
    [ENDS] = {.name = "end", .item_size = sizeof(double), .traits = DEFINES_MOTION, .blank = NAN},
    [ROUGHNESS] = {.name = "roughness", .traits = CARRIED},
    [NEXT_MEMBERS] = {.name = "next_member", .item_size = sizeof(double), .traits = DEFINES_MOTION},
};

const char *kdk_precision_name(kdk_precision precision)
{
    return (size_t)precision < COUNT_OF(precision_names) ? precision_names[precision] : NULL;
}

kdk_status kdk_precision_parse(const char *name, kdk_precision *precision)
{
    if (!precision) return FAIL_NULL("precision");
    size_t index;
    TRY(kdki_choose("precision", name, precision_names, COUNT_OF(precision_names), &index));
    *precision = (kdk_precision)index;
    return KDK_OK;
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
    TRY(kdki_check_memory((double)count * (double)(row_count * width + 1), (double)count, "bodies"));

    TEMPORARY kdk_system *created = calloc(1, sizeof *created);
    if (!created) return FAIL_MEMORY();
    *created = (kdk_system){.count = count,
                            .dimension = dimension,
                            .precision = precision,
                            .width = width,
                            .arrays = {.bodies = count, .room = count, .lane_width = width},
                            .settings = {.backend = kdki_widest_backend(), .end = NAN, .restitution = 1},
                            .edits = 1,
                            .tally = {.threads_used = 1},
                            .crossings = no_crossings(dimension)};
    for (int i = 0; i < OWN_ARRAYS; i++) {
        TRY(kdki_list_array(&created->arrays, &own_arrays[i], own_arrays[i].name,
                            i == STATE       ? row_count
                            : i == ROUGHNESS ? LAST_A + dimension
                                             : 1));
        if (i < CLOCKS) TRY(kdki_fill_array(&created->arrays, &created->arrays.at[i]));
    }
    *system = keep_temporary(&created);
    return KDK_OK;
}

void kdki_drop_shared(void *block)
{
    if (block && atomic_fetch_sub((atomic_size_t *)block, 1) == 1) free(block);
}

void kdk_system_destroy(kdk_system *system)
{
    if (!system) return;
    if (system->sampler) system->free_sampler(system);
    if (system->plan) system->free_plan(system);
    kdki_pool_destroy(system->pool);
    kdki_free_terms(&system->terms);
    kdki_free_arrays(&system->arrays);
    for (int i = 0; i < USER_EVENTS; i++) kdk_force_close(system->settings.event_laws[i]);
    kdki_drop_shared(system->settings.derivatives);
    kdki_free_crossings(&system->crossings);
    kdki_free_warnings(&system->warnings);
    kdki_array_destroy(system->tree);
    free(system->analyzed);
    free(system);
}

void kdk_system_share(kdk_system *system, kdk_sharing sharing)
{
    system->sharing = sharing;
}

kdk_status kdki_need_own_array(kdk_system *system, int place)
{
    body_array *array = &system->arrays.at[place];
    if (array->data) return KDK_OK;
    kdk_status status = kdki_fill_array(&system->arrays, array);
    for (size_t i = 0; !status && place == CLOCKS && i < system->count; i++)
        clocks_of(system)[i] = system->clock;
    return revised(system, status);
}

kdk_status kdki_check_bodies(const kdk_system *system, size_t first, size_t count, const void *values)
{
    if (!system || (count && !values))
        return FAIL(KDK_ERROR_ARGUMENT, "the system and the array must not be NULL");
    if (first > system->count || count > system->count - first)
        return FAIL(KDK_ERROR_ARGUMENT, "%zu bodies from index %zu are more than the system's %zu", count,
                    first, system->count);
    return download_bodies(system);
}
