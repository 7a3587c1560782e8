#include "halving.h"

#include "core/query/probe.h"
#include "core/run/method_choice.h"
#include "core/state/bodies.h"
#include "core/state/select.h"
#include "core/state/timing.h"

enum { ENOUGH_AGREEMENTS = 2 }; /* one comparison within the tolerance can be luck */
#define BETWEEN_PASSES 0.6180339887498949
/* An error is measured against no less than this fraction of the starting radius, or one step's travel. */
#define NEAR_ORIGIN 0.01

typedef struct {
    kdk_system *system;
    kdk_system *result; /* has each body as its last pass left it */
    stretch goal;
    size_t open_count;
    size_t *open;     /* the bodies not yet settled */
    double *rates;    /* for each of those: its dx/dt at the end of this pass, */
    uint8_t *streak;  /* and how many comparisons in a row were within the tolerance */
    size_t *doubtful; /* room for a list of bodies */
} refinement;

/* The first pass's step: dt, shortened if need be to reach the target in whole steps. Otherwise a dt that is
 * longer than the run would make every pass the same single step, and they would agree on a wrong answer. */
static body_clock first_clock(body_clock clock, stretch goal)
{
    body_clock start = clock_from(clock_now(clock), clock.dt);
    if (goal.kind == TAKE_STEPS) return start;
    step_count needed = kdki_steps_until(clock, goal.target);
    if (needed.lands && needed.steps == 0) return clock_from(goal.target, clock.dt);
    if (!needed.lands) start.dt = (goal.target - start.origin) / (needed.steps + 1);
    return start;
}

/* Steps some bodies with each step of the first pass cut into `pieces`, which need not be a whole number. */
static kdk_status run_pass(const refinement *work, const size_t *bodies, size_t count, double pieces,
                           run_part part, kdk_system **out)
{
    TRY(kdki_select(out, work->system, bodies, count, WITH_EVERYTHING));
    kdk_system *pass = *out;
    pass->settings.halves = false;
    pass->tally.body_steps = 0;
    stretch goal = work->goal;
    if (goal.kind == TAKE_STEPS && goal.steps > 0) {
        goal.steps *= pieces;
        if (goal.steps != floor(goal.steps)) goal.steps = 2 * floor(goal.steps / 2) + 1;
        pieces = goal.steps / work->goal.steps;
    }
    for (size_t i = 0; i < (clocks_of(pass) ? pass->count : 1); i++) {
        body_clock *clock = clocks_of(pass) ? &clocks_of(pass)[i] : &pass->clock;
        *clock = first_clock(*clock, work->goal);
        clock->dt /= pieces;
    }
    const kdk_status status = kdki_advance(pass, &goal, part);
    tally *total = &work->result->tally;
    total->body_steps += pass->tally.body_steps;
    if (pass->tally.threads_used > total->threads_used) total->threads_used = pass->tally.threads_used;
    return status;
}

/* |dx/dt|, which is not |v| under a kinetic rule or in a first-order system. */
static double speed_of(const refinement *work, size_t i)
{
    double sum = 0;
    const double *rate = work->rates + i * work->system->dimension;
    for (int axis = 0; axis < work->system->dimension; axis++) sum += rate[axis] * rate[axis];
    return sqrt(sum);
}

/* A distance, relative to where the body ended. */
static double relative(const refinement *work, const kdk_system *pass, size_t i, double distance)
{
    double one_step = speed_of(work, i) * fabs(clock_of(pass, i).dt);
    double least = fmax(NEAR_ORIGIN * kdki_length(work->system, PART_X, work->open[i]), one_step);
    return distance == 0 ? 0 : distance / fmax(kdki_length(pass, PART_X, i), least);
}

static double change_from(const refinement *work, const kdk_system *pass, size_t i, const kdk_system *other,
                          size_t body)
{
    double sum = 0;
    for (int axis = 0; axis < pass->dimension; axis++) {
        double change = kdki_state_value(pass, PART_X, axis, i) - kdki_state_value(other, PART_X, axis, body);
        sum += change * change;
    }
    return relative(work, pass, i, sqrt(sum));
}

/* Every pass rounds dt and the parameters alike, so none sees that this shifts the body along its path. */
static double rounding_floor(const refinement *work, const kdk_system *pass, size_t i)
{
    double elapsed = fabs(kdki_body_time(pass, i) - kdki_body_time(work->system, work->open[i]));
    double half_ulp = pass->width == sizeof(float) ? 0x1p-24 : 0x1p-53;
    return relative(work, pass, i, half_ulp * elapsed * speed_of(work, i));
}

static double *array_of(const kdk_system *pass, const array_spec *spec)
{
    return (double *)kdki_find_array(&pass->arrays, spec->name)->data;
}

static void compare_with_last_pass(refinement *work, kdk_system *pass, int halvings)
{
    double *errors = array_of(pass, &kdki_halving_error);
    for (size_t i = 0; i < work->open_count; i++) {
        errors[i] = halvings ? change_from(work, pass, i, work->result, work->open[i]) : NAN;
        work->streak[i] = errors[i] <= work->system->settings.tolerance ? work->streak[i] + 1 : 0;
    }
}

/* Halved steps end at the same times, so all passes can misplace an abrupt turn alike, and agree. Steps of a
 * length between the last two end elsewhere. */
static kdk_status cross_check(refinement *work, kdk_system *pass, int halvings, run_part part)
{
    size_t count = 0;
    for (size_t i = 0; i < work->open_count; i++)
        if (work->streak[i] >= ENOUGH_AGREEMENTS) work->doubtful[count++] = work->open[i];
    if (count == 0) return KDK_OK;
    TEMPORARY kdk_system *check = NULL;
    TRY(run_pass(work, work->doubtful, count, ldexp(BETWEEN_PASSES, halvings), part, &check));
    for (size_t i = 0, k = 0; i < work->open_count; i++) {
        if (work->streak[i] < ENOUGH_AGREEMENTS) continue;
        const double change = change_from(work, pass, i, check, k++);
        /* The two steps are rounded differently, which no further halving would mend. */
        if (change <= work->system->settings.tolerance + 2 * rounding_floor(work, pass, i)) continue;
        array_of(pass, &kdki_halving_error)[i] = change;
        work->streak[i] = 0;
    }
    return KDK_OK;
}

static void settle(refinement *work, kdk_system *pass, int halvings)
{
    const settings *limits = &work->system->settings;
    double *errors = array_of(pass, &kdki_halving_error), *steps = array_of(pass, &kdki_taken_dt);
    size_t kept = 0;
    for (size_t i = 0; i < work->open_count; i++) {
        const size_t body = work->open[i];
        const bool converged = work->streak[i] >= ENOUGH_AGREEMENTS;
        if (converged || halvings == limits->halvings ||
            kdki_body_status(work->system, body) == KDK_BODY_NONFINITE) {
            double floor = rounding_floor(work, pass, i);
            if (floor > errors[i]) errors[i] = floor;
            steps[i] = clock_of(pass, i).dt;
            if (!converged || floor > limits->tolerance) statuses_of(pass)[i] = KDK_BODY_UNCONVERGED;
        } else {
            work->streak[kept] = work->streak[i];
            work->open[kept++] = body;
        }
        kdki_copy_body(&work->result->arrays, body, &pass->arrays, i, DEFINES_MOTION);
    }
    work->open_count = kept;
}

static kdk_status refine(refinement *work, run_part part)
{
    for (size_t body = 0; body < work->system->count; body++)
        if (!is_stopped(work->system, body)) work->open[work->open_count++] = body;
    /* How many passes there will be is unknown, so each and its check get equal fractions of the progress. */
    part.fraction /= 2 * (work->system->settings.halvings + 2);
    for (int halvings = 0; work->open_count > 0; halvings++) {
        TEMPORARY kdk_system *pass = NULL;
        TRY(run_pass(work, work->open, work->open_count, ldexp(1, halvings), part, &pass));
        part.done += part.fraction;
        TRY(kdki_probe(pass, KDK_RATE_FIELD, 0, pass->count, work->rates));
        compare_with_last_pass(work, pass, halvings);
        TRY(cross_check(work, pass, halvings, part));
        part.done += part.fraction;
        settle(work, pass, halvings);
    }
    return KDK_OK;
}

static void commit(kdk_system *system, const kdk_system *result, stretch goal)
{
    kdki_gather_arrays(&system->arrays, &result->arrays, NULL);
    system->accelerations_as_of = 0;
    system->tally.body_steps = result->tally.body_steps;
    system->tally.threads_used = result->tally.threads_used;
    if (goal.kind == FINISH_AT) kdki_tick(system, &(stretch){STEP_TOWARD, MAX_STEPS, goal.target});
    kdki_tick(system, &goal);
    system->tally.steps = -1;
    if (goal.kind == FINISH_AT) kdki_land(system, goal.target);
    kdki_restart_clocks(system);
}

kdk_status kdki_converge(kdk_system *system, stretch goal, run_part part)
{
    step_count most;
    TRY(kdk_system_prepare(system));
    TRY(kdki_measure_goal(system, &goal, &most));
    SCRATCH size_t *open = kdki_array_create(system->count, 2 * sizeof *open);
    SCRATCH double *rates = kdki_array_create(system->count, system->dimension * sizeof *rates);
    SCRATCH uint8_t *streak = kdki_array_create(system->count, 1);
    if (!open || !rates || !streak) return FAIL_MEMORY();
    TEMPORARY kdk_system *result = NULL;
    TRY(kdk_system_copy(&result, system));
    TRY(refine(&(refinement){system, result, goal, .open = open, .rates = rates, .streak = streak,
                             .doubtful = open + system->count},
               part));
    commit(system, result, goal);
    if (system->observer) system->observer(system->observer_context, part.done + part.fraction);
    return KDK_OK;
}
