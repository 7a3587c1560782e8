/* Runs each body again at half the step until its answer stops changing. Every pass is a system of its own,
 * made of the bodies that still miss, so its lanes are full. */
#include "schedule.h"

/* An error is measured against no less than this share of the starting radius, or one step's travel. */
#define NEAR_ORIGIN 0.01

typedef struct {
    kdk_system *system, *result;
    stretch goal;
    size_t open_count;
    size_t *open;     /* the bodies not yet settled */
    double *coarse_x; /* for each of those: where the pass before ended, */
    bool *agreed;     /* and whether it agreed with the pass before that */
} refinement;

/* The first pass's step: dt, shortened if need be to reach the target in whole steps. Otherwise a dt that is
 * longer than the run would make every pass the same single step, and they would agree on a wrong answer. */
static body_clock first_clock(body_clock clock, stretch goal)
{
    body_clock start = {clock_now(clock), clock.dt, 0};
    if (goal.kind == TAKE_STEPS) return start;
    clock_span span = kdki_span_to(clock, goal.target);
    if (span.lands && span.steps == 0) return (body_clock){goal.target, clock.dt, 0};
    if (!span.lands) start.dt = (goal.target - start.origin) / (span.steps + 1);
    return start;
}

static kdk_status run_pass(const refinement *work, int halvings, run_part part, kdk_system **out)
{
    kdk_status status = kdki_select_whole(out, work->system, work->open, work->open_count);
    if (status) return status;
    kdk_system *pass = *out;
    pass->settings.tolerance = 0;
    pass->body_steps = 0;
    for (size_t i = 0; i < (pass->clocks ? pass->count : 1); i++) {
        body_clock *clock = pass->clocks ? &pass->clocks[i] : &pass->clock;
        *clock = first_clock(*clock, work->goal);
        clock->dt = ldexp(clock->dt, -halvings);
    }
    stretch goal = work->goal;
    goal.steps = ldexp(goal.steps, halvings);
    return kdki_advance(pass, &goal, part);
}

/* A distance, relative to where the body ended. */
static double relative(const refinement *work, const kdk_system *pass, size_t i, double distance)
{
    double one_step = kdki_length(pass, PART_V, i) * fabs(clock_of(pass, i).dt);
    double least = fmax(NEAR_ORIGIN * kdki_length(work->system, PART_X, work->open[i]), one_step);
    return distance == 0 ? 0 : distance / fmax(kdki_length(pass, PART_X, i), least);
}

static double change_since_last_pass(const refinement *work, const kdk_system *pass, size_t i)
{
    double sum = 0;
    for (int axis = 0; axis < pass->dimension; axis++) {
        double change = kdki_state_value(pass, PART_X, axis, i) - work->coarse_x[i * pass->dimension + axis];
        sum += change * change;
    }
    return relative(work, pass, i, sqrt(sum));
}

/* Every pass rounds dt and the parameters alike, so none sees that this shifts the body along its path. */
static double rounding_floor(const refinement *work, const kdk_system *pass, size_t i)
{
    double elapsed = fabs(kdki_body_time(pass, i) - kdki_body_time(work->system, work->open[i]));
    double half_ulp = pass->width == sizeof(float) ? 0x1p-24 : 0x1p-53;
    return relative(work, pass, i, half_ulp * elapsed * kdki_length(pass, PART_V, i));
}

/* One comparison within the tolerance can be luck, so a body needs two in a row. */
static void settle(refinement *work, kdk_system *pass, int halvings)
{
    const settings *limits = &work->system->settings;
    size_t kept = 0;
    for (size_t i = 0; i < work->open_count; i++) {
        size_t body = work->open[i];
        double change = halvings ? change_since_last_pass(work, pass, i) : NAN;
        bool agrees = change <= limits->tolerance, converged = agrees && work->agreed[i];
        if (converged || halvings == limits->halvings ||
            kdki_body_status(work->system, body) == KDK_BODY_NONFINITE) {
            double floor = rounding_floor(work, pass, i);
            pass->extras[ERROR_ESTIMATE][i] = floor > change ? floor : change;
            pass->extras[TAKEN_DT][i] = clock_of(pass, i).dt;
            if (!converged || floor > limits->tolerance) pass->status[i] = KDK_BODY_UNCONVERGED;
            kdki_copy_body(work->result, body, pass, i);
            continue;
        }
        for (int axis = 0; axis < pass->dimension; axis++)
            work->coarse_x[kept * pass->dimension + axis] = kdki_state_value(pass, PART_X, axis, i);
        work->agreed[kept] = agrees;
        work->open[kept++] = body;
    }
    work->open_count = kept;
    work->result->body_steps += pass->body_steps;
    if (pass->threads_used > work->result->threads_used) work->result->threads_used = pass->threads_used;
}

static kdk_status refine(refinement *work, run_part part)
{
    for (size_t i = 0; i < work->open_count; i++) work->open[i] = i;
    /* How many passes there will be is unknown, so each gets an equal share of the progress. */
    const double share = part.share / (work->system->settings.halvings + 2);
    for (int halvings = 0; work->open_count > 0; halvings++) {
        kdk_system *pass = NULL;
        kdk_status status =
            run_pass(work, halvings, (run_part){part.owner, part.done + halvings * share, share}, &pass);
        if (!status) settle(work, pass, halvings);
        kdk_system_destroy(pass);
        if (status) return status;
    }
    return KDK_OK;
}

static void commit(kdk_system *system, const kdk_system *result, stretch goal)
{
    for (size_t i = 0; i < system->count; i++) kdki_copy_body(system, i, result, i);
    system->body_steps = result->body_steps;
    system->threads_used = result->threads_used;
    if (goal.kind == FINISH_AT) kdki_tick(system, &(stretch){STEP_TOWARD, MAX_STEPS, goal.target});
    kdki_tick(system, &goal);
    system->steps = -1;
    if (goal.kind == FINISH_AT) system->landed_at = goal.target;
}

kdk_status kdki_converge(kdk_system *system, stretch goal, run_part part)
{
    refinement work = {
        .system = system,
        .goal = goal,
        .open_count = system->count,
        .open = kdki_array_create(system->count, sizeof(size_t)),
        .coarse_x = kdki_array_create(system->count, system->dimension * sizeof(double)),
        .agreed = kdki_array_create(system->count, sizeof(bool)),
    };
    kdk_status status =
        work.open && work.coarse_x && work.agreed ? kdk_system_copy(&work.result, system) : FAIL_MEMORY();
    if (!status) status = refine(&work, part);
    if (!status) commit(system, work.result, goal);
    if (!status && system->observer) system->observer(system->observer_context, part.done + part.share);
    kdk_system_destroy(work.result);
    kdki_array_destroy(work.open);
    kdki_array_destroy(work.coarse_x);
    kdki_array_destroy(work.agreed);
    return status;
}
