/* Runs any law on a fixed set of bodies, arranged in different ways, so that the outcomes can be compared.
 */
#include "cli/self_test/self_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STEPS = 6, BAD = BODY_COUNT, MAX_BODIES = 2 * BODY_COUNT, TIMED_BODIES = 4096 };
#define DT 0x1p-6

trial plain_trial(const kdk_force *force, kdk_precision precision)
{
    const kdk_plugin *law = kdk_force_describe(force);
    const char *method = law->kind == KDK_LAW_FIELDS       ? "boris"
                         : law->flags & KDK_READS_VELOCITY ? "symplectic-euler"
                                                           : "verlet";
    uint32_t axes = law->min_dimension > 3   ? law->min_dimension
                    : law->max_dimension < 3 ? law->max_dimension
                                             : 3;
    return (trial){.force = force,
                   .backend = "scalar",
                   .method = law->kind == KDK_LAW_RATE ? "rk4" : method,
                   .precision = precision,
                   .dimension = (int)axes,
                   .end = BODY_COUNT};
}

/* In [0, 1), exact in float32, and fixed by who it is for and what it is for. */
static double draw(size_t member, size_t purpose)
{
    unsigned short state[3] = {(unsigned short)(member * 40503), (unsigned short)(purpose * 30011),
                               (unsigned short)(member * purpose * 977)};
    for (int i = 0; i < 3; i++) state[1] ^= (unsigned short)nrand48(state);
    return floor(erand48(state) * 0x1p20) * 0x1p-20;
}

static bool is_pair_law(const trial *setup)
{
    return kdk_force_describe(setup->force)->kind == KDK_LAW_PAIR;
}

/* Near the default, but never a zero that would switch a term off. */
static double argument(const trial *setup, size_t index, size_t member)
{
    if (index == 0 && is_pair_law(setup) && member >= SOURCE_COUNT) return 0;
    const kdk_parameter *parameter = kdk_force_parameter(setup->force, index);
    double usual =
        isnormal(parameter->default_value) ? parameter->default_value : 0.25 + 0.125 * (double)index;
    double value = setup->per_body ? usual * (0.75 + 0.5 * draw(member, 200 + index)) : usual;
    if (kdk_force_check_value(setup->force, parameter->name, value) == KDK_OK) return value;
    if (!isnan(parameter->default_value)) return parameter->default_value;
    return fmin(fmax(value, parameter->minimum + 1), parameter->maximum);
}

static bool set_arguments(kdk_system *system, const trial *setup, const size_t *members, size_t force)
{
    bool ok = library_ok(kdk_system_attach_force(system, setup->force)) &&
              set_sample_tables(system, force, setup->force, setup->form);
    const kdk_parameter *parameter;
    for (size_t k = 0; ok && (parameter = kdk_force_parameter(setup->force, k)); k++) {
        if (!setup->per_body && !(k == 0 && is_pair_law(setup))) {
            ok = library_ok(kdk_system_set_parameter(system, force, parameter->name, argument(setup, k, 0)));
            continue;
        }
        for (size_t i = 0; ok && i < kdk_system_count(system); i++)
            ok = library_ok(kdk_system_set_column(system, parameter->name, i, 1,
                                                  &(double){argument(setup, k, members[i])}));
        ok = ok && library_ok(kdk_system_bind_parameter(system, force, parameter->name, parameter->name));
    }
    return ok;
}

static bool set_state(kdk_system *system, const trial *setup, size_t body, size_t member)
{
    static const double bad_values[] = {NAN, 3e37, -INFINITY, 0, 1e9};
    double x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < setup->dimension; axis++) {
        x[axis] = member == BAD ? bad_values[body % 5] : 4 * draw(member, axis) - 2;
        v[axis] = member == BAD ? bad_values[body % 3] : 2 * draw(member, 100 + axis) - 1;
    }
    double *shifted = kdk_force_describe(setup->force)->kind == KDK_LAW_KINETIC ? v : x;
    if (member >= SOURCE_COUNT) shifted[setup->shifted_axis] += setup->shift;
    return library_ok(kdk_system_set(system, KDK_POSITION, body, 1, x)) &&
           library_ok(kdk_system_set(system, KDK_VELOCITY, body, 1, v));
}

static bool build(kdk_system **out, const trial *setup, const size_t *members, size_t count)
{
    bool ok = library_ok(kdk_system_create(out, count, setup->dimension, setup->precision)) &&
              library_ok(kdk_system_set_backend(*out, setup->backend)) &&
              library_ok(kdk_system_set_method(*out, setup->method)) &&
              library_ok(kdk_system_set_threads(*out, 1)) && library_ok(kdk_system_set_time(*out, 0.75)) &&
              library_ok(kdk_system_set_dt(*out, DT)) && set_arguments(*out, setup, members, 0) &&
              (!setup->twice || set_arguments(*out, setup, members, 1));
    for (size_t i = 0; ok && i < count; i++) ok = set_state(*out, setup, i, members[i]);
    return ok;
}

static size_t arrange(const trial *setup, size_t *members)
{
    size_t count = 0;
    for (size_t member = 0; member < setup->end; member++) {
        if (member < setup->first && !(is_pair_law(setup) && member < SOURCE_COUNT)) continue;
        if (setup->bad_neighbours && member % 4 != 1) members[count++] = BAD;
        members[count++] = member;
    }
    return count;
}

/* Copies a field to a member of each outcome. */
static bool collect(kdk_system *system, kdk_field field, const size_t *members, outcome *outcomes,
                    size_t offset)
{
    static double values[MAX_BODIES * KDK_MAX_DIMENSION];
    size_t size = field >= KDK_POTENTIAL_ENERGY ? 1 : (size_t)kdk_system_dimension(system);
    if (!library_ok(kdk_system_get(system, field, 0, kdk_system_count(system), values))) return false;
    for (size_t i = 0; i < kdk_system_count(system); i++)
        for (size_t k = 0; members[i] != BAD && k < size; k++)
            ((double *)((char *)&outcomes[members[i]] + offset))[k] = values[i * size + k];
    return true;
}

/* At rest, a law of fields shows only the part that has a potential. */
static bool collect_start(const kdk_system *system, const trial *setup, const size_t *members,
                          outcome *outcomes)
{
    static const double at_rest[MAX_BODIES * 3];
    const kdk_plugin *law = kdk_force_describe(setup->force);
    const bool is_kinetic = law->kind == KDK_LAW_KINETIC;
    kdk_system *copy = NULL;
    bool ok = library_ok(kdk_system_copy(&copy, system)) &&
              (law->kind != KDK_LAW_FIELDS || setup->shift == 0 ||
               library_ok(kdk_system_set(copy, KDK_VELOCITY, 0, kdk_system_count(copy), at_rest))) &&
              collect(copy, is_kinetic || law->kind == KDK_LAW_RATE ? KDK_RATE_FIELD : KDK_ACCELERATION_FIELD,
                      members, outcomes, offsetof(outcome, slope)) &&
              (!has_potential(law) || collect(copy, is_kinetic ? KDK_ENERGY : KDK_POTENTIAL_ENERGY, members,
                                              outcomes, offsetof(outcome, potential)));
    kdk_system_destroy(copy);
    return ok;
}

bool run_trial(trial setup, outcome *outcomes)
{
    size_t members[MAX_BODIES] = {0};
    kdk_system *system = NULL;
    bool ok = build(&system, &setup, members, arrange(&setup, members)) &&
              collect_start(system, &setup, members, outcomes) && library_ok(kdk_system_step(system, STEPS));
    /* Tracking is the one use of the potential in float32. */
    if (ok && kdk_system_conserves_energy(system))
        ok = library_ok(kdk_system_track(system, "energy")) && library_ok(kdk_system_step(system, STEPS)) &&
             collect(system, KDK_ENERGY_DRIFT, members, outcomes, offsetof(outcome, energy_drift));
    ok = ok && collect(system, KDK_POSITION, members, outcomes, offsetof(outcome, x)) &&
         collect(system, KDK_VELOCITY, members, outcomes, offsetof(outcome, v));
    for (size_t i = 0; setup.is_inexact && kdk_system_warning(system, i); i++)
        *setup.is_inexact |= strstr(kdk_system_warning(system, i), "outside the bit contract") != NULL;
    kdk_system_destroy(system);
    return ok;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

double time_trial(trial setup)
{
    static size_t members[TIMED_BODIES];
    for (size_t i = 0; i < TIMED_BODIES; i++)
        members[i] = i < BODY_COUNT ? i : SOURCE_COUNT + i % (BODY_COUNT - SOURCE_COUNT);
    kdk_system *system = NULL;
    /* The step is tiny so that no body escapes or decays into the slow subnormal range. */
    bool ok = build(&system, &setup, members, TIMED_BODIES) && library_ok(kdk_system_set_dt(system, 1e-6));
    double seconds = 0, steps = 0;
    while (ok && seconds < 0.02) {
        steps = 2 * steps + 1;
        double start = processor_seconds();
        ok = library_ok(kdk_system_step(system, (int64_t)steps));
        seconds = processor_seconds() - start;
    }
    kdk_system_destroy(system);
    return ok ? TIMED_BODIES * steps / seconds : 0;
}
