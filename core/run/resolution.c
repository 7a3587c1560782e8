#include "resolution.h"

#include "core/query/probe.h"
#include "core/run/batch.h"
#include "core/run/orbit_size.h"
#include "core/state/bodies.h"
#include "core/state/box.h"
#include "core/state/forces.h"
#include "core/state/members.h"
#include "core/state/select.h"
#include "core/state/timing.h"
#include "core/steppers/methods.h"

#include <kickdrift/private.h>

/* Two energies and a trial run cost about as much as keeping the roughness for so many steps. */
enum { WORTH_AN_ENERGY = 256, TRIAL_STEPS = 8, BLOCK = 1 << 14 };

/* Of the change of the acceleration in a step, over the acceleration: the angle that an oscillator turns by.
 */
static double most_roughness(int order)
{
    return order <= 2 ? 0.4 : order <= 4 ? 0.6 : 0.9;
}

/* Kicks that are wrong by less than this part of the velocity do no harm. */
#define HARMLESS_KICK 0.01
/* Nor does a change of less than this part of the energy's terms, or of the body's own energy of motion. */
#define HARMLESS_OF_TERMS 3e-4
#define HARMLESS_OF_MOTION(order) ((order) == 1 ? 0.1 : 0.015)
/* A softened tree's light sources only sample a smooth mass, and some always pass each other too fast. While
 * those are a tenth of it, a sphere's energy is good to about 0.5%. */
#define SAMPLE_OF_MASS 0.01
#define HARMLESS_OF_MASS 0.1

static bool has_fixed_step(const kdk_system *system)
{
    return !system->settings.adapts && !system->settings.halves;
}

/* A wall changes the energy when it wraps a body, or puts one that starts outside on it. */
static bool energy_serves(const kdk_system *system)
{
    return kdk_system_conserves_energy(system) && !calls_the_host(system) &&
           !kdki_has_walls(system, WALL_PERIODIC) && !kdki_has_walls(system, WALL_REFLECT);
}

static void mark(kdk_system *system, size_t body)
{
    size_t members[MOST_MEMBERS] = {body};
    for (int m = is_ensemble(system) ? kdki_members_of(system, body, members) : 1; m-- > 0;)
        add_status(system, members[m], KDK_BODY_UNRESOLVED);
}

/* All that have moved have felt a source that is unresolved. */
static void mark_all(kdk_system *system)
{
    const body_array *sizes = &system->arrays.at[ROUGHNESS];
    for (size_t body = 0; body < system->count; body++)
        if (!sizes->data || value_at(array_row(sizes, PEAK_SIZE), body, system->width) > 0)
            mark(system, body);
}

kdk_status kdki_keep_roughness(kdk_system *system, bool keeps)
{
    body_array *array = &system->arrays.at[ROUGHNESS];
    if (!array->data == !keeps) return KDK_OK;
    system->revision++;
    kdki_drop_array(array);
    return keeps ? kdki_fill_array(&system->arrays, array) : KDK_OK;
}

static bool is_rough(const kdk_system *system, size_t body, double change)
{
    const body_array *array = &system->arrays.at[ROUGHNESS];
    /* A force that has only just set in has changed by no more than its size. */
    double last = 0, x = 0, v = 0; /* as sums over the axes, which the change is too */
    for (int axis = 0; axis < system->dimension; axis++) {
        last += fabs(value_at(array_row(array, LAST_A + axis), body, system->width));
        x += fabs(kdki_state_value(system, PART_X, axis, body));
        v += fabs(kdki_state_value(system, PART_V, axis, body));
    }
    if (change <= 1.001 * last) return false;
    const double dt = fabs(clock_of(system, body).dt);
    /* One that is passing through zero has not yet shown its size. */
    const bool goes_on = value_at(array_row(array, RECENT_CHANGE), body, system->width) > 0.8 * change;
    const double harmless = goes_on ? 35 * HARMLESS_KICK : HARMLESS_KICK;
    if (kdk_system_is_first_order(system)) return change * dt > harmless * x;
    /* At an equilibrium the force is all rounding, which cannot move x. */
    return change * dt > harmless * v && change * dt * dt > 16 * epsilon_of(system) * x;
}

/* An error that is made deep in a well counts for more where the body is far out and slow, as a comet is. */
static double leeway(const kdk_system *system, size_t body, double change, double size)
{
    const double depth =
        size / value_at(array_row(&system->arrays.at[ROUGHNESS], RECENT_SIZE), body, system->width);
    const double swing = size / change * size / ROUGHNESS_STEPS * fabs(clock_of(system, body).dt);
    if (!isfinite(depth)) return 1;
    return fmin(1, fmax(2 / sqrt(sqrt(depth)), 3 * kdki_length(system, PART_V, body) / swing));
}

static void check_roughness(kdk_system *system)
{
    const body_array *array = &system->arrays.at[ROUGHNESS];
    const void *changes = array_row(array, PEAK_CHANGE), *sizes = array_row(array, PEAK_SIZE);
    const double most = most_roughness(kdki_method_of(system)->info.order);
    const term *pair = pair_term(system);
    const bool is_conservative =
        kdki_method_of(system)->info.order <= 2 && !kdki_force_with(&system->terms, KDK_READS_VELOCITY);
    double rough_mass = 0, mass = 0; /* the second of a tree */
    FOR_SOURCES(body, system, has_tree(system) ? pair : NULL) mass += argument_of(system, pair, 0, body);
    for (size_t body = 0, width = system->width, count = system->count; body < count; body++) {
        const double change = value_at(changes, body, width);
        const double limit = most * value_at(sizes, body, width);
        if (change <= limit / 2 ||
            change <= (is_conservative ? limit * leeway(system, body, change, limit / most) : limit) ||
            !is_rough(system, body, change))
            continue;
        const double gm = is_source(system, pair, body) ? fabs(argument_of(system, pair, 0, body)) : 0;
        if (gm == 0 || gm > SAMPLE_OF_MASS * mass || pair->values[TREE_SOFTENING] == 0) mark(system, body);
        rough_mass += gm;
    }
    if (rough_mass > HARMLESS_OF_MASS * mass) mark_all(system);
}

/* The energy of a body whose steps are all too long can come back by chance, but its first steps show it. */
static kdk_status take_trial_steps(kdk_system *system, double steps)
{
    if (has_tree(system) && system->count > BLOCK) return KDK_OK; /* it would cost more than the run */
    const term *pair = pair_law_of(system);
    const size_t at_a_time = pair ? system->count : smaller(system->count, BLOCK);
    SCRATCH size_t *bodies = kdki_array_create(at_a_time, sizeof *bodies);
    if (!bodies) return FAIL_MEMORY();
    for (size_t first = 0; first < system->count; first += at_a_time) {
        const size_t count = smaller(at_a_time, system->count - first);
        for (size_t i = 0; i < count; i++) bodies[i] = first + i;
        TEMPORARY kdk_system *trial = NULL;
        TRY(kdki_select(&trial, system, is_ensemble(system) ? NULL : bodies, count, WITH_EVERYTHING));
        trial->settings.device = NULL;
        trial->settings.threads = 1;
        TRY(kdki_keep_roughness(trial, true));
        /* It may go further than a table does. */
        if (kdki_advance(trial, &(stretch){TAKE_STEPS, steps, 0}, (run_part){trial, .fraction = 1})) break;
        check_roughness(trial);
        for (size_t i = 0; i < count; i++)
            if (kdk_body_doubt(statuses_of(trial)[i]) == KDK_BODY_UNRESOLVED) mark(system, first + i);
    }
    return KDK_OK;
}

/* The zero of an energy is arbitrary, so its error is held against the kinetic energy and the virial too. */
static kdk_status check_energies(kdk_system *system, const double *starts)
{
    const size_t axes = (size_t)system->dimension, room = smaller(system->count, BLOCK);
    const double most = HARMLESS_OF_MOTION(kdki_method_of(system)->info.order);
    SCRATCH double *ends = kdki_array_create(room, (2 + axes) * sizeof *ends);
    if (!ends) return FAIL_MEMORY();
    double *potentials = ends + room, *a = potentials + room;
    for (size_t first = 0; first < system->count; first += room, starts += room) {
        const size_t count = smaller(room, system->count - first);
        TRY(kdki_probe(system, KDK_ENERGY, first, count, ends));
        bool has_terms = false;
        for (size_t i = 0; i < count; i++) {
            const double error = fabs(ends[i] - starts[i]);
            if (!(error > HARMLESS_OF_TERMS * fabs(ends[i]))) continue;
            if (!has_terms) TRY(kdki_probe(system, KDK_POTENTIAL_ENERGY, first, count, potentials));
            if (!has_terms) TRY(kdki_probe(system, KDK_ACCELERATION_FIELD, first, count, a));
            has_terms = true;
            double a2 = 0;
            for (size_t axis = 0; axis < axes; axis++) a2 += a[i * axes + axis] * a[i * axes + axis];
            const double kinetic = fabs(ends[i] - potentials[i]), dt = clock_of(system, first + i).dt;
            const double virial = sqrt(a2) * fmin(kdki_length(system, PART_X, first + i),
                                                  kdki_nearest_center(system, first + i));
            /* One kick's energy, for a body at rest at the origin, but not for a stop in a deep well. */
            const double kick = is_stopped(system, first + i) ? 0 : a2 * dt * dt / 8;
            if (error > HARMLESS_OF_TERMS * (kinetic + fabs(potentials[i])) &&
                error > most * (kinetic + virial) + kick)
                mark(system, first + i);
        }
    }
    return KDK_OK;
}

/* Adaptive steps fail where the last digit of x is a large part of the orbit. */
static void check_positions(kdk_system *system)
{
    const double most = system->width == sizeof(float) ? 1e-3 : 1e-8;
    bool spreads = false;
    double sizes[256];
    for (size_t body = 0; body < system->count; body++) {
        if (body % COUNT_OF(sizes) == 0)
            kdki_far_orbit_sizes(system, body, smaller(COUNT_OF(sizes), system->count - body), sizes);
        const double size = sizes[body % COUNT_OF(sizes)];
        if (size == 0 || epsilon_of(system) * kdki_length(system, PART_X, body) <= most * size) continue;
        mark(system, body);
        spreads |= is_source(system, pair_term(system), body);
    }
    if (spreads) mark_all(system);
}

kdk_status kdk_system_review(kdk_system *system, int on, double steps)
{
    USE_DEFAULT_FLOAT_MODE;
    system->settings.is_reviewed = on;
    const bool checks_steps = on && has_fixed_step(system), by_energy = energy_serves(system);
    TRY(kdki_keep_roughness(system, checks_steps && !by_energy));
    if (!checks_steps || steps == 0 || calls_the_host(system) || (!by_energy && !(steps < ROUGHNESS_STEPS)))
        return KDK_OK;
    return take_trial_steps(system, steps < TRIAL_STEPS ? fmax(steps, ROUGHNESS_STEPS) : TRIAL_STEPS);
}

kdk_status kdk_system_check_resolution(kdk_system *system, const double *energies)
{
    USE_DEFAULT_FLOAT_MODE;
    TRY(download_bodies(system));
    if (system->settings.adapts) check_positions(system);
    if (!has_fixed_step(system)) return KDK_OK;
    if (!system->arrays.at[ROUGHNESS].data) return energies ? check_energies(system, energies) : KDK_OK;
    check_roughness(system);
    return KDK_OK;
}

kdk_status kdki_advance_and_check(kdk_system *system, const stretch *goal, run_part part)
{
    if (system->settings.is_reviewed || !has_fixed_step(system)) return kdki_advance(system, goal, part);
    step_count total;
    TRY(kdk_system_prepare(system));
    TRY(kdki_measure_goal(system, goal, &total));
    const bool by_energy = total.steps >= WORTH_AN_ENERGY && energy_serves(system);
    /* What came before an edit is no part of this motion. */
    const body_array *roughness = &system->arrays.at[ROUGHNESS];
    if (roughness->data && system->roughness_as_of != system->edits)
        kdki_blank_array(roughness, 0, system->count);
    system->roughness_as_of = system->edits;
    TRY(kdki_keep_roughness(system, !by_energy));
    SCRATCH double *energies = by_energy ? kdki_array_create(system->count, sizeof *energies) : NULL;
    if (by_energy) TRY(energies ? kdki_probe(system, KDK_ENERGY, 0, system->count, energies) : FAIL_MEMORY());
    if (by_energy) TRY(take_trial_steps(system, TRIAL_STEPS));
    const kdk_status status = kdki_advance(system, goal, part);
    if (!status || status == KDK_CANCELLED) TRY(kdk_system_check_resolution(system, energies));
    return status;
}
