/* The public calls that step. */
#include "core/run/halving.h"

static kdk_status reach(kdk_system *system, stretch goal)
{
    USE_DEFAULT_FLOAT_MODE;
    const run_part whole = {system, 0, 1};
    return system->settings.tolerance > 0 ? kdki_converge(system, goal, whole)
                                          : kdki_advance(system, &goal, whole);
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
    return system ? reach(system, (stretch){FINISH_AT, 0, t}) : FAIL_NULL("system");
}
