/* Whether float32 can do a job: foreseen before it, and marked after it. See docs/accuracy.md. */
#include "core/run/advance.h"
#include "core/run/batch.h"
#include "core/state/bodies.h"
#include "core/state/columns.h"
#include "core/state/forces.h"
#include "core/state/members.h"
#include "core/state/select.h"
#include "core/steppers/methods.h"

#include <kickdrift/private.h>

enum { BODIES_IN_BATCH = 1 << 12, LOOKS = 16, LEAST_TRIAL = 1024, MOST_LANES = 16, MOST_COPIED = 1 << 16 };
/* So many of a tree's sources stand in for all. */
enum { SAMPLED_SOURCES = 300 };
/* Evaluations of one body's force, which take some hundredths of a second. */
#define MOST_IN_TRIAL 0x1p24
/* Rounding alone can make a neighbour depart by this much a step, and a regular orbit's MEGNO is 2. */
#define SLOWEST_GROWTH 0.006
#define REGULAR_MEGNO 2.5

/* It costs less to widen for nothing than to mark a sound row. */
static const harmless_loss at_the_start = {1e-3, 0.03, 4}, in_the_trial = {1e-4, 0.03, 64},
                           for_a_mark = {1e-2, 0.3, 64};

typedef struct {
    enum { REFUSE, FIND, MARK } action;
    run_length run;
    const harmless_loss *harmless; /* NULL checks the range alone */
    bool looks_ahead;              /* to where the bodies would fly without forces */
    kdk_shortfall found;
    size_t stride; /* between the sources that are sampled, or 0 if all are taken */
} inspection;

static void fly_ahead(kdk_system *copy, run_length run)
{
    for (int axis = 0; axis < copy->dimension; axis++) {
        float *x = part_row(copy, PART_X, axis), *v = part_row(copy, PART_V, axis);
        for (size_t i = 0; i < copy->count; i++)
            x[i] = (float)(x[i] + v[i] * steps_in(run, copy, i) * clock_of(copy, i).dt);
    }
}

/* The sample gets all the mass, and is summed exactly. */
static kdk_status weigh_sample(kdk_system *copy, size_t sources, size_t stride)
{
    term *pair = (term *)pair_term(copy);
    pair->values[TREE_ACCURACY] = 0;
    if (!stride) return KDK_OK;
    TRY(kdki_need_strengths(copy));
    double *gm = (double *)column_at(copy, pair->columns[0]);
    for (size_t i = 0; i < copy->count; i++) gm[i] *= i < sources ? (double)stride : 0;
    return KDK_OK;
}

static kdk_status inspect_batch(kdk_system *system, inspection *how, batch some, size_t count)
{
    TEMPORARY kdk_system *copy = NULL;
    TRY(kdki_select(&copy, system, some.bodies, count, system->precision));
    some.copy = copy;
    copy->settings.threads = 1;
    copy->settings.method = kdki_method_of(system);
    if (has_tree(copy)) TRY(weigh_sample(copy, some.sources, how->stride));
    if (how->looks_ahead) fly_ahead(copy, how->run);
    if (some.doubts) memset(some.doubts, false, count);
    TRY(kdki_check_range(&some));
    if (!some.doubts) return KDK_OK;
    if (memchr(some.doubts, true, count)) how->found = KDK_OUT_OF_RANGE;
    if (how->harmless) TRY(kdki_check_rounding(&some, how->run, *how->harmless));
    if (!how->found && memchr(some.doubts, true, count)) how->found = KDK_ROUNDS_MOTION_AWAY;
    for (size_t i = how->stride ? some.sources : 0; how->action == MARK && i < count; i++)
        if (some.doubts[i]) add_status(system, some.bodies[i], KDK_BODY_UNRESOLVED);
    return KDK_OK;
}

/* Whether a tenth of the sources are nearer to the one before than that share of their distance from the
 * origin. Rounding spoils the inner orbits of such a cluster, which its motion as a whole does not show. */
static bool is_small_and_far(const kdk_system *system, double share)
{
    size_t pairs = 0, near = 0, before = SIZE_MAX;
    FOR_SOURCES(i, system, pair_term(system)) {
        double apart2 = 0, far2 = 0;
        for (int axis = 0; before != SIZE_MAX && axis < system->dimension; axis++) {
            const double x = kdki_state_value(system, PART_X, axis, i),
                         apart = x - kdki_state_value(system, PART_X, axis, before);
            apart2 += apart * apart;
            far2 += x * x;
        }
        pairs += before != SIZE_MAX;
        near += apart2 < share * share * far2;
        before = i;
    }
    return 10 * near > pairs;
}

static kdk_status inspect(kdk_system *system, inspection *how)
{
    const term *pair = pair_term(system);
    size_t sources = 0;
    FOR_SOURCES(i, system, pair) sources++;
    const size_t stride = how->stride =
        has_tree(system) && sources > (size_t)2 * SAMPLED_SOURCES ? sources / SAMPLED_SOURCES : 0;
    if (stride) sources = (sources + stride - 1) / stride;
    const size_t room = smaller(2 * sources + BODIES_IN_BATCH, system->count + (stride ? sources : 0));
    SCRATCH size_t *bodies = kdki_array_create(room, sizeof *bodies);
    SCRATCH double *slopes = kdki_array_create(2 * room, system->dimension * sizeof *slopes);
    SCRATCH bool *doubts = kdki_array_create(room, sizeof *doubts);
    if (!bodies || !slopes || !doubts) return FAIL_MEMORY();
    const batch some = {NULL,
                        bodies,
                        sources,
                        {slopes, slopes + room * system->dimension},
                        how->action == REFUSE ? NULL : doubts};
    for (size_t last = 0, members[MOST_MEMBERS]; is_ensemble(system) && last < system->count; last++) {
        const int count = is_last_member(system, last) ? kdki_moving_members(system, last, members) : 0;
        memcpy(bodies, members, (size_t)count * sizeof *members);
        if (count) TRY(inspect_batch(system, how, some, (size_t)count));
    }
    if (is_ensemble(system)) return KDK_OK;
    size_t count = 0, seen = 0;
    FOR_SOURCES(i, system, pair)
        if (!stride || seen++ % stride == 0) bodies[count++] = i;
    if (stride) pair = NULL;
    for (size_t next = 0; next < system->count; count = sources) {
        for (; next < system->count && (count < room || is_source(system, pair, next)); next++)
            if (!is_source(system, pair, next) && !is_stopped(system, next)) bodies[count++] = next;
        if (count) TRY(inspect_batch(system, how, some, count));
        /* The range goes before the rounding, so that all ranks give the same cause. */
        if (how->action == FIND && how->found) how->harmless = NULL;
    }
    return KDK_OK;
}

kdk_status kdk_system_check_range(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (system->precision == KDK_FLOAT64) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(kdki_check_arguments(system));
    return inspect(system, &(inspection){.action = REFUSE});
}

static size_t count_finite(const kdk_system *system)
{
    size_t count = 0;
    for (size_t i = 0; i < system->count; i++) count += kdki_body_status(system, i) != KDK_BODY_NONFINITE;
    return count;
}

/* Takes a copy through the first steps of the run, with its stops and walls. */
static kdk_status take_trial_run(const kdk_system *system, double steps, inspection *how)
{
    TEMPORARY kdk_system *copy = NULL;
    TRY(kdk_system_copy(&copy, system));
    copy->settings.device = NULL;
    size_t finite = 0;
    double done = 0;
    for (int look = 0; look <= LOOKS; look++) {
        const stretch next = {TAKE_STEPS, fmax(floor(steps * look / LOOKS), 1) - done, 0};
        done += next.steps;
        const kdk_status status = kdki_advance(copy, &next, (run_part){copy, .fraction = 1});
        if (status) return status == KDK_ERROR_MEMORY ? status : KDK_OK; /* the run itself will say why */
        kdk_system_clear_crossings(copy);
        /* A body that starts on a singularity is lost in any precision. */
        if (look == 0) finite = count_finite(copy);
        how->harmless = look == LOOKS ? &in_the_trial : NULL;
        TRY(inspect(copy, how));
    }
    if (count_finite(copy) < finite) how->found = KDK_OUT_OF_RANGE;
    return KDK_OK;
}

/* It depends on the job alone, and not on the machine. */
static double affordable_steps(const kdk_system *system, double bodies)
{
    double laws = (double)system->terms.count;
    FOR_SOURCES(i, system, pair_term(system)) laws++;
    const double cost = fmax(bodies, MOST_LANES) * fmax(laws, 1) * kdki_method_of(system)->info.evaluations;
    return calls_the_host(system) || bodies > MOST_COPIED ? 0 : floor(MOST_IN_TRIAL / cost);
}

kdk_status kdk_system_find_shortfall(kdk_system *system, double steps, double duration, double bodies,
                                     kdk_shortfall *found)
{
    *found = KDK_NO_SHORTFALL;
    if (system->precision != KDK_FLOAT32) return KDK_OK;
    if (kdki_find_array(&system->arrays, "chaos_growth")) *found = KDK_FEIGNS_CHAOS;
    if (*found) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(kdki_check_arguments(system));
    inspection how = {FIND,
                      {steps, duration},
                      has_tree(system) ? &for_a_mark
                                       : &at_the_start, /* among so many, some are always slow */
                      .found = system->tally.lost_input ? KDK_OUT_OF_RANGE : KDK_NO_SHORTFALL};
    TRY(inspect(system, &how));
    if (!how.found && has_tree(system) && is_small_and_far(system, 0x1p-12))
        how.found = KDK_ROUNDS_MOTION_AWAY;
    const double trial = fmin(steps, affordable_steps(system, bodies));
    if (trial >= fmin(steps, LEAST_TRIAL) && trial > 0) TRY(take_trial_run(system, trial, &how));
    how.looks_ahead = true;
    how.harmless = NULL;
    if (trial < steps || duration > 0) TRY(inspect(system, &how));
    *found = how.found;
    return KDK_OK;
}

static kdk_status mark_weak_chaos(kdk_system *system)
{
    for (size_t i = 0; i < system->count; i++) {
        double growth, megno;
        TRY(kdk_system_get_output(system, "lyapunov", i, 1, &growth));
        TRY(kdk_system_get_output(system, "megno", i, 1, &megno));
        if (megno > REGULAR_MEGNO && fabs(growth * clock_of(system, i).dt) < SLOWEST_GROWTH)
            add_status(system, i, KDK_BODY_UNRESOLVED);
    }
    return KDK_OK;
}

kdk_status kdk_system_mark_shortfalls(kdk_system *system, double steps, double duration)
{
    if (system->precision == KDK_FLOAT64) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(download_bodies(system));
    if (kdki_find_array(&system->arrays, "chaos_growth")) TRY(mark_weak_chaos(system));
    if (has_tree(system) && system->precision == KDK_FLOAT32 && is_small_and_far(system, 0x1p-16))
        for (size_t i = 0; i < system->count; i++) add_status(system, i, KDK_BODY_UNRESOLVED);
    if (isnan(steps)) steps = system->tally.body_steps / (double)larger(system->count, 1);
    return inspect(system, &(inspection){MARK, {steps, duration}, .harmless = &for_a_mark});
}
