#include "probe.h"

#include "core/engine/variant.h"
#include "core/state/bodies.h"
#include "core/state/columns.h"
#include "core/state/events.h"
#include "core/state/members.h"
#include "core/state/paths.h"
#include "core/state/select.h"
#include "core/state/tables.h"
#include "core/state/timing.h"
#include "core/tile/changing.h"
#include "core/tile/evaluate.h"
#include "core/tile/tree_force.h"

#include <kickdrift/private.h>

enum { BODIES_AT_A_TIME = 1 << 14, TILE_SIZE = 256 };

static bool is_energy(kdk_field field)
{
    return field == KDK_POTENTIAL_ENERGY || field == KDK_ENERGY;
}

static bool is_turned(kdk_field field)
{
    return field == KDK_TURNING_POSITION || field == KDK_TURNING_VELOCITY;
}

static bool needs_jacobian(kdk_field field)
{
    return field == KDK_HESSIAN || field == KDK_DENSITY;
}

static size_t field_size(const kdk_system *system, kdk_field field)
{
    const size_t axes = (size_t)system->dimension;
    return is_energy(field) || field > KDK_HESSIAN || field == KDK_STATUS ? 1
           : field == KDK_HESSIAN                                         ? axes * axes
                                                                          : axes;
}

static void *const *evaluate_field(tile *tile, kdk_field field)
{
    if (is_turned(field)) {
        kdki_turn(tile, all_lanes(tile), tile->x, tile->v, tile->time, tile->local.x, tile->local.v);
        return field == KDK_TURNING_POSITION ? tile->local.x : tile->local.v;
    }
    if (is_energy(field)) {
        kdki_sum_potentials(tile);
        if (field == KDK_ENERGY) kdki_add_kinetic_energy(tile);
        return &tile->energy;
    }
    if (field == KDK_RATE_FIELD) return kdki_position_rate(tile);
    if (field == KDK_STATUS) kdki_begin_trial_marks(tile);
    kdki_accelerate(tile, tile->x, tile->v, tile->a);
    if (field == KDK_STATUS) return &tile->view.marks;
    if (field != KDK_CIRCULAR_SPEED) return tile->a;
    for (size_t lane = 0; lane < tile->count; lane++) {
        double virial = 0;
        for (int axis = 0; axis < tile->system->dimension; axis++)
            virial -= ((double *)tile->x[axis])[lane] * ((double *)tile->a[axis])[lane];
        ((double *)tile->energy)[lane] = sqrt(virial);
    }
    return &tile->energy;
}

/* Which of a copy's bodies are wanted, and where their values go. */
typedef struct {
    kdk_field field;
    size_t first, count;
    double *values;
} request;

/* The Hessian is what a change of x takes from the acceleration. */
static void probe_hessian(tile *tile, request wanted)
{
    const jacobian *matrix = &tile->laws->jacobians->motion;
    const jacobian_rows rows = tile->tangents->jacobian;
    const size_t axes = (size_t)tile->system->dimension, size = field_size(tile->system, wanted.field);
    if (tile->laws->sources.term) kdki_sum_forces(tile, tile->x, tile->v, tile->a);
    kdki_linearize_forces(tile, rows, tile->x, tile->v, tile->v);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const size_t at = body_at(tile, lane) - wanted.first;
        if (at >= wanted.count) continue;
        double *values = memset(wanted.values + at * size, 0, size * sizeof *values);
        for (const jacobian_entry *entry = matrix->entries; entry < matrix->entries + matrix->count;
             entry++) {
            const size_t i = (size_t)(entry->of - OF_ACCELERATIONS), j = (size_t)entry->by;
            const double value = ((const double *)(rows.first + (size_t)entry->place * rows.stride))[lane];
            if (j < axes && wanted.field == KDK_HESSIAN) values[i * axes + j] = canonical(0 - value);
            if (j == i && wanted.field == KDK_DENSITY) *values = canonical(*values - value / (4 * M_PI));
        }
    }
}

static void probe_tile(tile *tile, request wanted)
{
    kdki_set_stage_time(tile, 0, 0);
    if (needs_jacobian(wanted.field)) {
        probe_hessian(tile, wanted);
        return;
    }
    void *const *rows = evaluate_field(tile, wanted.field);
    const size_t size = field_size(tile->system, wanted.field);
    for (size_t lane = 0; lane < tile->count; lane++) {
        size_t at = body_at(tile, lane) - wanted.first;
        for (size_t i = 0; at < wanted.count && i < size && rows[i]; i++)
            wanted.values[at * size + i] = canonical(value_at(rows[i], lane, tile->system->width));
    }
}

static kdk_status probe_tiles(kdk_system *copy, const law_set *laws, kdk_system *pool_owner, request wanted)
{
    static const stretch standing = {TAKE_STEPS, 0, 0};
    tile *tile = kdki_tile_create(copy, laws, larger(laws->sources.count, TILE_SIZE), NULL, NULL);
    if (!tile) return FAIL_MEMORY();
    if (laws->sources.count) {
        kdki_tile_load_sources(tile, pool_owner, &standing);
        probe_tile(tile, wanted);
    }
    for (size_t first = 0; has_other_tiles(laws, copy) && first < copy->count; first += TILE_SIZE) {
        kdki_tile_load(tile, first, smaller(TILE_SIZE, copy->count - first), &standing);
        probe_tile(tile, wanted);
    }
    kdki_tile_destroy(tile);
    return KDK_OK;
}

static kdk_status probe_copy(kdk_system *copy, kdk_system *pool_owner, request wanted)
{
    law_set laws = {0};
    kdki_identify_bodies(copy);
    kdk_status status = kdki_bind_laws(&laws, copy, variant_of(copy)->kernels, (stage_log_use){1, 0, 0});
    if (!status && has_tree(copy)) status = kdki_reserve_tree(&laws, copy);
    if (!status && needs_jacobian(wanted.field))
        status = kdki_bind_jacobians(&laws, copy, (jacobian_needs){.is_for_query = true});
    if (!status) status = kdki_check_reach(copy, &(stretch){TAKE_STEPS, 0, 0});
    if (!status) status = probe_tiles(copy, &laws, pool_owner, wanted);
    kdki_free_laws(&laws);
    return status;
}

/* The wanted bodies, and around them in index order the sources that they feel. Moves wanted->first along. */
static size_t list_bodies(const kdk_system *system, request *wanted, size_t *bodies)
{
    const term *pair = is_turned(wanted->field) ? NULL : pair_term(system);
    const size_t first = wanted->first, end = first + wanted->count;
    const bool is_tree = has_tree(system); /* whose groups are then those of a step */
    size_t count = 0;
    for (size_t body = pair ? 0 : first; body < (pair ? system->count : end); body++) {
        if (body == first) wanted->first = count;
        if ((body >= first && body < end) || is_source(system, pair, body) || (pair && is_tree))
            bodies[count++] = body;
    }
    return count;
}

static kdk_status probe_some(kdk_system *system, request wanted, size_t *bodies)
{
    size_t count = list_bodies(system, &wanted, bodies);
    TEMPORARY kdk_system *copy = NULL;
    TRY(kdki_select(&copy, system, bodies, count,
                    wanted.field >= KDK_POTENTIAL_ENERGY ? KDK_FLOAT64 : system->precision));
    for (size_t i = 0; stop_times_of(system) && i < count; i++) {
        if (!is_stopped(system, bodies[i])) continue;
        TRY(kdki_set_clocks(copy, KDK_TIME, i, 1, &stop_times_of(system)[bodies[i]]));
        if (!is_source(copy, pair_term(copy), i)) continue;
        TRY(kdki_need_strengths(copy)); /* a copy has no statuses */
        ((double *)column_at(copy, pair_term(copy)->columns[0]))[i] = 0;
    }
    return probe_copy(copy, system, wanted);
}

static kdk_status check_field(const kdk_system *system, kdk_field field)
{
    if (is_turned(field)) return kdki_check_frame(system);
    if (field == KDK_DENSITY && system->dimension != 3)
        return FAIL(KDK_ERROR_CONFLICT, "a density needs points of three axes, not %d", system->dimension);
    if (field != KDK_RATE_FIELD && kdk_system_is_first_order(system))
        return FAIL(KDK_ERROR_CONFLICT, "a first-order system has no acceleration or energy");
    const kdk_force *force = is_energy(field) ? kdki_force_without_potential(&system->terms) : NULL;
    return force ? FAIL(KDK_ERROR_CONFLICT, "there is no energy, because %s has no potential",
                        force->plugin.name)
                 : KDK_OK;
}

/* Each system is a copy of its own, which is taken at the first of its members that is wanted. */
static kdk_status probe_ensemble(kdk_system *system, request wanted)
{
    const size_t size = field_size(system, wanted.field);
    for (size_t body = wanted.first, members[MOST_MEMBERS]; body < wanted.first + wanted.count; body++) {
        const size_t count = (size_t)kdki_members_of(system, body, members),
                     m = (size_t)kdki_member_number(system, body);
        if (m > 0 && members[m - 1] >= wanted.first) continue;
        double found[MOST_MEMBERS * 9];
        TEMPORARY kdk_system *copy = NULL;
        TRY(kdki_select(&copy, system, members, count,
                        wanted.field >= KDK_POTENTIAL_ENERGY ? KDK_FLOAT64 : system->precision));
        copy->settings.threads = 1;
        if (is_stopped(system, body) && kdki_moving_members(system, body, (size_t[MOST_MEMBERS]){0}) == 0)
            TRY(kdk_system_set_time(copy, kdki_body_time(system, members[count - 1])));
        TRY(probe_copy(copy, system, (request){wanted.field, 0, count, found}));
        for (size_t k = m; k < count && members[k] < wanted.first + wanted.count; k++)
            memcpy(wanted.values + (members[k] - wanted.first) * size, found + k * size,
                   size * sizeof *found);
    }
    return KDK_OK;
}

kdk_status kdki_probe(kdk_system *system, kdk_field field, size_t first, size_t count, double *values)
{
    TRY(check_field(system, field));
    if (is_ensemble(system) && pair_law_of(system))
        return probe_ensemble(system, (request){field, first, count, values});
    /* Every copy pays for the sources' forces on each other, so with sources there is one copy. */
    const bool has_sources = pair_term(system);
    const size_t at_a_time = has_sources ? system->count : smaller(count, BODIES_AT_A_TIME);
    SCRATCH size_t *bodies = kdki_array_create(at_a_time, sizeof *bodies);
    kdk_status status = bodies ? KDK_OK : FAIL_MEMORY();
    for (size_t done = 0; !status && done < count; done += at_a_time)
        status = probe_some(system,
                            (request){field, first + done, smaller(at_a_time, count - done),
                                      values + done * field_size(system, field)},
                            bodies);
    if (status == KDK_ERROR_ARGUMENT || status == KDK_ERROR_CONFLICT)
        kdki_check_arguments(system); /* names the body by its own index */
    return status;
}

kdk_status kdk_system_mark_outside(kdk_system *system)
{
    USE_DEFAULT_FLOAT_MODE;
    SCRATCH double *marks = kdki_array_create(system->count, sizeof *marks);
    if (!marks) return FAIL_MEMORY();
    for (size_t body = 0; body < system->count; body++) marks[body] = 0;
    TRY(kdki_probe(system, KDK_STATUS, 0, system->count, marks));
    for (size_t body = 0; body < system->count; body++)
        if (marks[body] == PLUGINS_MARK) add_status(system, body, KDK_BODY_OUTSIDE);
    return KDK_OK;
}

kdk_status kdk_system_source_energy(kdk_system *system, double *energy)
{
    if (!system || !energy) return FAIL_NULL("system and energy");
    if (is_ensemble(system))
        return FAIL(KDK_ERROR_CONFLICT,
                    "an ensemble has no one total energy; track energy for each system's error");
    if (!pair_term(system) || kdki_force_without_potential(&system->terms) || kdk_system_reads_time(system) ||
        kdki_force_with(&system->terms, KDK_READS_VELOCITY))
        return FAIL(
            KDK_ERROR_CONFLICT,
            "a total energy needs a force between bodies, and laws that all have a constant potential");
    USE_DEFAULT_FLOAT_MODE;
    SCRATCH size_t *bodies = kdki_array_create(system->count, sizeof *bodies);
    if (!bodies) return FAIL_MEMORY();
    const bool is_copied = !has_tree(system); /* a tree's own error is far above the lanes' */
    const size_t count =
        is_copied ? list_bodies(system, &(request){KDK_ENERGY, 0, 0, NULL}, bodies) : system->count;
    SCRATCH double *energies = kdki_array_create(count, sizeof *energies);
    if (!energies) return FAIL_MEMORY();
    TEMPORARY kdk_system *copy = NULL;
    TRY(kdki_check_arguments(system));
    if (is_copied) TRY(kdki_select(&copy, system, bodies, count, KDK_FLOAT64));
    kdk_system *sources = is_copied ? copy : system;
    /* Each pair's energy is in both of its bodies' potentials, so average the sums with and without it. */
    term *pair = (term *)pair_term(sources);
    const term with_sources = *pair;
    double total = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) pair->columns[0] = NO_COLUMN, pair->values[0] = 0;
        const kdk_status status = probe_copy(sources, system, (request){KDK_ENERGY, 0, count, energies});
        *pair = with_sources;
        TRY(status);
        double sum = 0;
        FOR_SOURCES(i, sources, pair) /* a tree leaves out those that are not finite */
            if (is_copied || kdki_body_status(system, i) != KDK_BODY_NONFINITE)
                sum += argument_of(sources, pair, 0, i) * energies[i];
        total += 0.5 * sum;
    }
    *energy = canonical(total);
    return KDK_OK;
}
