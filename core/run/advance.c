#include "advance.h"

#include "core/base/stopwatch.h"
#include "core/executors/gpu.h"
#include "core/run/plan.h"
#include "core/run/restart_points.h"
#include "core/run/trial_run.h"
#include "core/state/ends.h"
#include "core/state/events.h"
#include "core/state/tables.h"
#include "core/state/timing.h"
#include "core/steppers/controller.h"

/* A stretch aims at the usual time. But each one costs a trip to memory and often one more evaluation of the
 * forces, so to reach enough steps it may be longer, and in a very large system longer still. */
#define USUAL_SECONDS 0.2
#define ENOUGH_STEPS 64
#define LONGER_SECONDS 0.7
#define LONGEST_SECONDS_A_BODY 20e-9

static void run_stretch(kdk_system *system, kdk_system *owner, const stretch *stretch)
{
    system->tally.drops_a = stretch->kind != TAKE_STEPS;
    system->plan->executor->run(system->plan->executors_own, owner, stretch, NULL);
    system->accelerations_as_of = system->tally.drops_a ? 0 : system->edits;
    kdki_tick(system, stretch);
    kdki_warn_of_tables(system, owner);
}

/* The length of a stretch changes no bit, so it can follow the clock on the wall. */
static void run_timed_stretch(kdk_system *system, kdk_system *owner, const stretch *stretch)
{
    const double start = seconds_now(), held = (double)crossing_bytes(&system->crossings);
    run_stretch(system, owner, stretch);
    double per_second = stretch->steps / fmax(seconds_now() - start, 1e-6);
    double longest =
        fmax(LONGER_SECONDS, LONGEST_SECONDS_A_BODY * (double)system->count / system->tally.threads_used);
    double steps = fmax(per_second * USUAL_SECONDS, fmin(per_second * longest, ENOUGH_STEPS));
    if (system->plan->engine.offload)
        steps = kdki_offload_next_steps(system->plan->engine.offload, stretch->steps, seconds_now() - start);
    const double found = ((double)crossing_bytes(&system->crossings) - held) / system->tally.threads_used;
    if (found > 0) steps = fmin(steps, stretch->steps * CROSSING_BYTES_IN_STRETCH / found);
    system->plan->stretch_steps = fmin(fmax(floor(steps), 1), system->plan->engine.laws.most_steps);
    system->plan->stretch_bodies = system->count;
}

static bool is_cancelled(kdk_system *owner)
{
    return atomic_load_explicit(&owner->cancelled, memory_order_relaxed) &&
           atomic_exchange(&owner->cancelled, false);
}

static bool observer_cancels(const kdk_system *owner, double fraction)
{
    if (!owner->observer) return false;
    USE_DEFAULT_FLOAT_MODE; /* undoes whatever the host's code does to the mode */
    return owner->observer(owner->observer_context, fraction);
}

static void warn_of_rounding(kdk_system *system, double steps)
{
    if ((system->tally.harmless_steps -= steps) >= 0) return;
    system->tally.harmless_steps = INFINITY;
    kdki_warn(
        &system->warnings,
        "float32 rounds away some of the motion: a step changes a body's position or velocity by little more "
        "than its last digit; use the precision compensated or float64, a longer dt, or an origin nearer the "
        "bodies");
}

static kdk_status take_fixed_steps(kdk_system *system, const stretch *goal, run_part part)
{
    step_count total;
    kdk_status status = kdki_measure_goal(system, goal, &total);
    if (status) return status;

    kdki_mark_waiting(system, goal);
    if (system->count > 2 * system->plan->stretch_bodies) shorten_stretch(system->plan, system->count);
    kdk_system *owner = part.owner;
    double done = 0;
    do {
        if (is_cancelled(owner)) return FAIL(KDK_CANCELLED, "the run was cancelled");
        bool is_last = total.steps - done <= system->plan->stretch_steps;
        stretch next = {goal->kind == TAKE_STEPS ? TAKE_STEPS : STEP_TOWARD,
                        is_last ? total.steps - done : system->plan->stretch_steps, goal->target};
        (is_last ? run_stretch : run_timed_stretch)(system, owner, &next);
        warn_of_rounding(system, next.steps);
        done += next.steps;
        if (is_last && goal->kind == FINISH_AT) {
            if (!download_bodies(system) && !total.lands)
                run_stretch(system, owner, &(stretch){FINISH_AT, 1, goal->target});
            download_bodies(system);
            kdki_land(system, goal->target);
        }
        if ((status = kdki_offload_outcome(system->plan->engine.offload))) return status;
        double fraction = part.done + part.fraction * (is_last ? 1 : done / total.steps);
        if (observer_cancels(owner, fraction) && !(is_last && fraction >= 1))
            return FAIL(KDK_CANCELLED, "the observer cancelled the run");
    } while (done < total.steps);
    return KDK_OK;
}

/* The time that the bodies from `first` on have yet to cover, summed. */
static double time_left(const kdk_system *system, size_t first, double target)
{
    double left = 0;
    for (size_t body = first; body < system->count; body++) {
        const double now = clocks_of(system)[body].time;
        if (can_step(system, body)) left += fabs(destination_of(system, body, now, target).target - now);
    }
    return left;
}

static kdk_status check_adaptive_goal(const kdk_system *system, const stretch *goal)
{
    if (goal->kind == TAKE_STEPS)
        return FAIL(
            KDK_ERROR_CONFLICT,
            "with %s each body takes its own number of steps, so give times rather than a number of steps",
            kdk_system_method(system));
    if (isfinite(goal->target) || (isnan(goal->target) && goal->kind == FINISH_AT && kdki_has_ends(system)))
        return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "the end time must be finite, not %g", goal->target);
}

static kdk_status take_adaptive_steps(kdk_system *system, kdk_system *follower, const stretch *goal,
                                      run_part part)
{
    kdk_status status = check_adaptive_goal(system, goal);
    if (!status) status = kdki_check_reach(system, goal);
    if (status || (status = kdki_place_restart_points(system, goal))) return status;
    /* Most samples take one short stretch, and are not worth this pass. */
    double whole = follower ? 0 : time_left(system, 0, goal->target), done = 0;
    system->tally.steps = -1;
    if (system->count == 0 && !isnan(goal->target))
        system->clock = clock_from(goal->target, system->clock.dt);
    for (outing outing = {.is_first = true, .follower = follower}; outing.first != SIZE_MAX;
         outing.is_first = false) {
        if (is_cancelled(part.owner)) return FAIL(KDK_CANCELLED, "the run was cancelled");
        outing.deadline = seconds_now() + USUAL_SECONDS;
        system->plan->executor->run(system->plan->executors_own, part.owner, goal, &outing);
        kdki_warn_of_tables(system, part.owner);
        kdki_update_restart_points(system, system, goal);
        if (follower) {
            kdki_update_restart_points(follower, system, goal);
            kdki_pass_crossings(system, follower);
        }
        if ((status = kdki_offload_outcome(system->plan->engine.offload))) return status;
        const double left = time_left(system, outing.first, goal->target);
        whole = fmax(whole, left);
        done = outing.first == SIZE_MAX ? 1 : fmax(done, whole > 0 ? 1 - left / whole : 0);
        const double fraction = part.done + part.fraction * done;
        /* A part that an earlier call finished is passed in silence, or a cancel here could recur for ever.
         */
        if (!follower && whole == 0 && fraction < 1) continue;
        if (observer_cancels(part.owner, fraction) && !(outing.first == SIZE_MAX && fraction >= 1))
            return FAIL(KDK_CANCELLED, "the observer cancelled the run");
    }
    return KDK_OK;
}

static kdk_status take_steps(kdk_system *system, kdk_system *follower, const stretch *goal, run_part part)
{
    offload *device = system->plan->engine.offload;
    kdk_status status = device ? kdki_offload_open(device) : KDK_OK;
    if (status) return status;
    status = system->settings.adapts ? take_adaptive_steps(system, follower, goal, part)
                                     : take_fixed_steps(system, goal, part);
    if (!device) return status;
    kdki_offload_close(device);
    const kdk_status failure = kdki_offload_outcome(device);
    return failure ? failure : status;
}

/* Gives the digest of a few steps of a few bodies, or 0 if those cannot be taken. */
static uint64_t digest_of_trial(const kdk_system *system, const stretch *goal, bool on_device)
{
    kdk_system *few = NULL;
    kdk_status status = kdki_select_for_trial(&few, system, on_device);
    if (!status) status = kdk_system_prepare(few);
    const stretch brief = {system->settings.adapts ? FINISH_AT : TAKE_STEPS, TRIAL_RUN_STEPS, goal->target};
    if (!status) status = take_steps(few, NULL, &brief, (run_part){few, 0, 1});
    const uint64_t digest = status || kdk_system_body_steps(few) == 0 ? 0 : kdk_system_digest(few);
    kdk_system_destroy(few);
    return digest;
}

/* A driver's optimiser may take liberties with a whole kernel that it does not with single operations. */
static kdk_status prove_kernel(const kdk_system *system, const stretch *goal)
{
    atomic_bool *is_proven = kdki_offload_proof(system->plan->engine.offload);
    if (!is_proven || *is_proven) return KDK_OK;
    const uint64_t expected = digest_of_trial(system, goal, false),
                   found = digest_of_trial(system, goal, true);
    if (!expected || !found) return KDK_OK;
    *is_proven = expected == found;
    if (expected == found) return KDK_OK;
    return FAIL(KDK_ERROR_BACKEND,
                "%s is unfit for this job: in a few steps of a few bodies, it gave other bits than the CPU",
                kdk_system_backend(system));
}

kdk_status kdki_advance_with(kdk_system *system, kdk_system *follower, const stretch *goal, run_part part)
{
    kdk_status status = kdk_system_prepare(system);
    if (!status && system->plan->engine.offload) status = prove_kernel(system, goal);
    return status ? status : take_steps(system, follower, goal, part);
}

kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part)
{
    return kdki_advance_with(system, NULL, goal, part);
}

void kdk_system_observe(kdk_system *system, kdk_observer *observer, void *context)
{
    if (!system) return;
    system->observer = observer;
    system->observer_context = context;
}

void kdk_system_cancel(kdk_system *system)
{
    if (system) atomic_store(&system->cancelled, true);
}
