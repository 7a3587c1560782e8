#include "core/base/stopwatch.h"
#include "core/run/plan.h"
#include "core/run/stretches.h"
#include "core/state/ends.h"
#include "core/state/events.h"
#include "core/state/tables.h"
#include "core/steppers/controller.h"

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

static kdk_status check_goal(const kdk_system *system, const stretch *goal)
{
    if (goal->kind == TAKE_STEPS)
        return FAIL(
            KDK_ERROR_CONFLICT,
            "with %s each body takes its own number of steps, so give times rather than a number of steps, "
            "or else a dt and no adaptive method",
            kdk_system_method(system));
    if (!isnan(goal->target) || goal->kind != FINISH_AT || !kdki_has_ends(system))
        TRY(check_end(goal->target));
    return kdki_check_reach(system, goal);
}

/* Takes the bodies from `first` on to the barrier or their goal, and moves `first` on: to SIZE_MAX in the
 * end. The sources come last, so that none is ever ahead of a body that feels it by more than the ephemeris.
 */
static kdk_status run_queue(const plan *plan, work_queue queue, size_t *first)
{
    queue.next = *first;
    queue.first_unfinished = SIZE_MAX;
    const kdk_status status = plan->executor->run(plan->executor, &queue);
    *first = queue.first_unfinished;
    if (!status && plan->sources && *first == SIZE_MAX && !kdki_step_sources(plan, &queue)) *first = 0;
    return status;
}

/* Goes through one window of the sources' ephemeris. `first` becomes SIZE_MAX if that was the last, and else
 * 0. `is_due` says whether all bodies have landed on a change of the sources. */
static kdk_status run_window(kdk_system *system, work_queue queue, size_t *first, bool *is_due)
{
    const time_span all = kdki_span_of(system, queue.stretch);
    if (all.direction != 0) {
        const window window =
            kdki_write_window(&system->plan->ephemeris_writer, queue.pool_owner, &all,
                              queue.stretch->kind == STEP_PAST ? all.last_end : all.last_target);
        if (window.is_behind && window.is_last) kdki_give_up(system, queue.stretch, queue.pool_owner);
        if (window.is_behind) return KDK_OK;
        queue.barrier = window.barrier;
        queue.sources_land = window.changes;
        queue.direction = all.direction;
    }
    const kdk_status status = run_queue(system->plan, queue, first);
    *is_due = !status && queue.sources_land && *first == SIZE_MAX &&
              queue.barrier * all.direction <= all.last_target &&
              clocks_of(system)[*system->plan->engine.laws.sources.bodies].time == queue.barrier;
    if (*first != SIZE_MAX || queue.barrier * all.direction < all.last_target) *first = 0;
    return status;
}

static kdk_status run_stretch(kdk_system *system, const stretch *goal, run_part part, size_t *first,
                              bool *is_due)
{
    const work_queue queue = {goal,
                              part.owner,
                              .threads = KDK_MAX_THREADS,
                              .deadline = seconds_now() + USUAL_SECONDS,
                              .step_starts = part.step_starts,
                              .barrier = NAN};
    if (!system->plan->ephemeris_writer.worker) return run_queue(system->plan, queue, first);
    const size_t held = crossing_bytes(&system->crossings);
    kdk_status status;
    do status = run_window(system, queue, first, is_due);
    while (!status && !*is_due && *first != SIZE_MAX && seconds_now() < queue.deadline &&
           crossing_bytes(&system->crossings) - held < CROSSING_BYTES_IN_STRETCH);
    return status;
}

static kdk_status change_sources(kdk_system *system, const stretch *goal, kdk_system *step_starts)
{
    TRY(download_bodies(system));
    kdki_change_sources(&system->plan->ephemeris_writer);
    kdki_note_changed_sources(system);
    TRY(kdki_renew_plan(system));
    TRY(kdki_place_restart_points(system, goal));
    if (!step_starts) return KDK_OK;
    kdki_gather_arrays(&step_starts->arrays, &system->arrays, NULL);
    kdki_note_changed_sources(step_starts);
    return KDK_OK;
}

kdk_status kdki_take_adaptive_stretches(kdk_system *system, const stretch *goal, run_part part)
{
    TRY(check_goal(system, goal));
    TRY(kdki_place_restart_points(system, goal));
    /* Most samples take one short stretch, and are not worth this pass. */
    double whole = part.step_starts ? 0 : time_left(system, 0, goal->target), done = 0;
    system->tally.steps = -1;
    if (system->count == 0 && !isnan(goal->target))
        system->clock = clock_from(goal->target, system->clock.dt);
    for (size_t first = 0; first != SIZE_MAX;) {
        TRY(check_cancel_flag(part.owner));
        bool is_due = false;
        const kdk_status status = run_stretch(system, goal, part, &first, &is_due);
        kdki_update_restart_points(system, system, goal);
        if (is_due) TRY(change_sources(system, goal, part.step_starts));
        if (part.step_starts) {
            kdki_update_restart_points(part.step_starts, system, goal);
            kdki_pass_crossings(system, part.step_starts);
        }
        const double left = time_left(system, first, goal->target);
        whole = fmax(whole, left);
        done = first == SIZE_MAX ? 1 : fmax(done, whole > 0 ? 1 - left / whole : 0);
        if (status) return status;
        if (first == SIZE_MAX && part.step_starts && goal->kind == STEP_TOWARD)
            break; /* the sample goes on */
        /* A part that an earlier call finished passes in silence, or a cancel here could recur for ever. */
        if (part.step_starts || whole != 0 || part.done + part.fraction * done >= 1)
            TRY(tell_observer(part, done, first == SIZE_MAX));
    }
    return KDK_OK;
}
