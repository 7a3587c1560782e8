#include "advance.h"

#include "core/run/plan.h"
#include "core/state/select.h"
#include "core/steppers/controller.h"

enum { TRIAL_BODIES = 64, TRIAL_STEPS = 3 };

static kdk_status take_stretches(kdk_system *system, const stretch *goal, run_part part)
{
    executor *executor = system->plan->executor;
    if (executor->open) TRY(executor->open(executor));
    const kdk_status status = system->settings.adapts ? kdki_take_adaptive_stretches(system, goal, part)
                                                      : kdki_take_fixed_stretches(system, goal, part);
    executor = system->plan ? system->plan->executor : NULL; /* it may have been renewed */
    const kdk_status closed = executor && executor->close ? executor->close(executor) : KDK_OK;
    return closed ? closed : status;
}

/* The digest of a few steps of a few bodies among all sources, or 0 if those cannot be taken. */
static uint64_t run_trial(const kdk_system *system, const stretch *goal, bool on_device)
{
    const term *pair = pair_term(system);
    size_t bodies[TRIAL_BODIES + MOST_SOURCES_ON_GPU], count = 0, others = 0;
    for (size_t body = 0; body < system->count && count < COUNT_OF(bodies) && (pair || others < TRIAL_BODIES);
         body++)
        if (is_source(system, pair, body) || others++ < TRIAL_BODIES) bodies[count++] = body;
    TEMPORARY kdk_system *few = NULL;
    if (kdki_select(&few, system, bodies, count, WITH_EVERYTHING)) return 0;
    few->tally.body_steps = 0;
    if (!on_device) few->settings.device = NULL;
    stretch brief = {TAKE_STEPS, TRIAL_STEPS, goal->target};
    if (few->settings.adapts) {
        brief.kind = FINISH_AT;
        few->settings.most_steps = TRIAL_STEPS;
        kdki_blank_array(kdki_find_array(&few->arrays, kdki_step_counts.name), 0, count);
    }
    const bool has_run =
        !kdk_system_prepare(few) && !take_stretches(few, &brief, (run_part){few, .fraction = 1});
    return has_run && kdk_system_body_steps(few) > 0 ? kdk_system_digest(few) : 0;
}

/* A driver's optimiser may take liberties with a whole kernel that it does not with single operations. */
static kdk_status prove_kernel(const kdk_system *system, const stretch *goal)
{
    atomic_bool *is_proven = system->plan->executor->is_proven;
    if (!is_proven || *is_proven) return KDK_OK;
    const uint64_t expected = run_trial(system, goal, false), found = run_trial(system, goal, true);
    if (!expected || !found) return KDK_OK;
    *is_proven = expected == found;
    if (expected == found) return KDK_OK;
    return FAIL(KDK_ERROR_BACKEND,
                "%s is unfit for this job: in a few steps of a few bodies, it gave other bits than the CPU",
                kdk_system_backend(system));
}

kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part)
{
    TRY(kdk_system_prepare(system));
    TRY(prove_kernel(system, goal));
    return take_stretches(system, goal, part);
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
