/* The public calls that step. */
#include "core/run/halving.h"
#include "core/run/method_choice.h"
#include "core/run/reference_run.h"
#include "core/run/resolution.h"
#include "core/state/ends.h"
#include "core/tile/tile.h"

#include <kickdrift/private.h>

enum { STEPS_BETWEEN_INSPECTIONS = 1024 };

static kdk_status reach(kdk_system *system, stretch goal)
{
    USE_DEFAULT_FLOAT_MODE;
    TRY(kdki_settle_method(system));
    const run_part whole = {system, 0, 1, NULL};
    if (system->settings.halves) return kdki_converge(system, goal, whole);
    if (system->settings.adapts) {
        TRY((kdki_has_reference_run(system) ? kdki_advance_with_reference_run : kdki_advance)(system, &goal,
                                                                                              whole));
        return system->settings.is_reviewed ? KDK_OK : kdk_system_check_resolution(system, NULL);
    }
    if (goal.kind != TAKE_STEPS) return kdki_advance_and_check(system, &goal, whole);
    if (system->arrays.at[ROUGHNESS].data && !system->settings.is_reviewed)
        kdki_keep_roughness(system, false);
    return kdki_advance(system, &goal, whole);
}

/* Many short calls share the cost of checking the precision. */
static kdk_status finish_at(kdk_system *system, double t)
{
    tally *work = &system->tally;
    TRY(reach(system, (stretch){FINISH_AT, 0, t}));
    if (work->body_steps < work->next_inspection) return KDK_OK;
    work->next_inspection = 1.125 * work->body_steps + STEPS_BETWEEN_INSPECTIONS * (double)system->count;
    return kdk_system_mark_shortfalls(system, NAN, 0);
}

kdk_status kdk_system_step(kdk_system *system, int64_t steps)
{
    if (!system) return FAIL_NULL("system");
    if (steps < 0)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the number of steps is negative; to go back in time, give a negative dt");
    return reach(system, (stretch){TAKE_STEPS, (double)steps, 0});
}

kdk_status kdk_system_step_to(kdk_system *system, double t)
{
    if (!system) return FAIL_NULL("system");
    if (isnan(t)) return FAIL(KDK_ERROR_ARGUMENT, "the end time must be finite, not nan");
    return finish_at(system, t);
}

kdk_status kdk_system_step_to_end(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (!kdki_has_ends(system)) return FAIL(KDK_ERROR_CONFLICT, "not every body has been given an end");
    return finish_at(system, NAN);
}

kdk_status kdk_system_keep_accelerations(kdk_system *system, int keep)
{
    if (!system) return FAIL_NULL("system");
    return revised(system, kdki_use_array(&system->arrays, &kdki_accelerations, system->dimension, keep));
}
