#include "core/base/stopwatch.h"
#include "core/run/plan.h"
#include "core/run/stretches.h"
#include "core/state/timing.h"
#include "core/tile/touches.h"

/* A stretch aims at the usual time. But each one costs a trip to memory and often one more evaluation of the
 * forces, so to reach enough steps it may be longer, and in a very large system longer still. Bodies that go
 * through a device in parts pay for their transfer in every stretch, which has to be worth that. */
#define ENOUGH_STEPS 64
#define LONGER_SECONDS 0.7
#define LONGEST_SECONDS_A_BODY 20e-9
#define TRANSFERS_IN_STRETCH 3

/* The length of a stretch changes no bit, so it can follow the clock on the wall. */
static void choose_next_length(kdk_system *system, const work_queue *last, double seconds, double found_bytes)
{
    const double taken = last->stretch->steps, threads = system->tally.threads_used;
    const double per_second = taken / fmax(seconds - last->transfer_seconds, 1e-6);
    const double longest = fmax(LONGER_SECONDS, LONGEST_SECONDS_A_BODY * (double)system->count / threads);
    double steps = fmax(per_second * fmax(USUAL_SECONDS, TRANSFERS_IN_STRETCH * last->transfer_seconds),
                        fmin(per_second * longest, ENOUGH_STEPS));
    if (found_bytes > 0) steps = fmin(steps, taken * CROSSING_BYTES_IN_STRETCH * threads / found_bytes);
    system->plan->stretch_steps = fmin(fmax(floor(steps), 1), system->plan->engine.laws.most_steps);
    system->plan->stretch_bodies = system->count;
}

/* The sources go first, and leave their positions for the other bodies. The step in which one is lost is the
 * stretch's last. */
static kdk_status run_stretch(kdk_system *system, kdk_system *owner, stretch *stretch, bool is_timed)
{
    const plan *plan = system->plan;
    const double start = is_timed ? seconds_now() : 0, held = (double)crossing_bytes(&system->crossings);
    const double worth = cost_of_step(&plan->engine, system->count) * stretch->steps * (1 / WORTH_A_THREAD);
    work_queue queue = {stretch, owner, .threads = worth < KDK_MAX_THREADS ? (int)worth : KDK_MAX_THREADS};
    system->tally.drops_a = stretch->kind != TAKE_STEPS;
    if (plan->sources) kdki_step_sources(plan, &queue);
    const bool has_lost = plan->sources && plan->sources->has_lost_sources;
    if (has_lost) stretch->steps = (double)plan->sources->step.number;
    if (has_lost && stretch->steps == 0) stretch->kind = TAKE_STEPS;
    kdk_status status =
        has_other_tiles(&plan->engine.laws, system) ? plan->executor->run(plan->executor, &queue) : KDK_OK;
    system->accelerations_as_of = system->tally.drops_a ? 0 : system->edits;
    kdki_tick(system, stretch);
    if (has_lost) {
        if (!status) status = download_bodies(system);
        kdki_apply_touches(plan->sources->tile, NAN);
        kdki_note_changed_sources(system);
    } else if (is_timed)
        choose_next_length(system, &queue, seconds_now() - start,
                           (double)crossing_bytes(&system->crossings) - held);
    return status;
}

/* Ranks that share a tree must sum it equally often. */
static kdk_status agree_on_length(const kdk_system *system)
{
    const kdk_sharing *ranks = &system->sharing;
    if (!ranks->count || !ranks->max(ranks->context, &system->plan->stretch_steps, 1)) return KDK_OK;
    return FAIL(KDK_CANCELLED, "another rank has failed");
}

static kdk_status take_last_step(kdk_system *system, kdk_system *owner, const stretch *goal, bool lands)
{
    kdk_status status = download_bodies(system);
    for (stretch last = {.steps = lands}; !status && last.steps == 0;) {
        last = (stretch){FINISH_AT, 1, goal->target};
        if (!(status = kdki_renew_plan(system))) status = run_stretch(system, owner, &last, false);
    }
    if (!status) status = download_bodies(system);
    kdki_land(system, goal->target);
    return status;
}

kdk_status kdki_take_fixed_stretches(kdk_system *system, const stretch *goal, run_part part)
{
    step_count total;
    TRY((system->plan->engine.laws.reads_time ? kdki_measure_goal : kdki_count_steps)(system, goal, &total));
    kdki_mark_waiting(system, goal);
    if (system->count > 2 * system->plan->stretch_bodies) shorten_stretch(system->plan, system->count);
    double done = 0;
    do {
        TRY(check_cancel_flag(part.owner));
        TRY(kdki_renew_plan(system));
        TRY(agree_on_length(system));
        bool is_last = total.steps - done <= system->plan->stretch_steps;
        stretch next = {goal->kind == TAKE_STEPS ? TAKE_STEPS : STEP_TOWARD,
                        is_last ? total.steps - done : system->plan->stretch_steps, goal->target};
        TRY(run_stretch(system, part.owner, &next, !is_last));
        done += next.steps;
        is_last = done == total.steps;
        if (is_last && goal->kind == FINISH_AT) TRY(take_last_step(system, part.owner, goal, total.lands));
        TRY(tell_observer(part, is_last ? 1 : done / total.steps, is_last));
    } while (done < total.steps);
    return KDK_OK;
}
