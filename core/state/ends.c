#include "ends.h"

kdk_status kdki_set_ends(kdk_system *system, size_t first, size_t count, const double *values)
{
    for (size_t i = 0; i < count; i++) TRY(check_end(values[i]));
    TRY(kdki_need_own_array(system, ENDS));
    if (count) memcpy((double *)system->arrays.at[ENDS].data + first, values, count * sizeof *values);
    return revised(system, KDK_OK);
}

kdk_status kdk_system_set_end(kdk_system *system, double t, int direction)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    if (!isnan(t)) TRY(check_end(t));
    kdki_drop_array(&system->arrays.at[ENDS]);
    system->settings.end = t;
    system->settings.direction = (direction > 0) - (direction < 0);
    return revised(system, KDK_OK);
}

bool kdki_has_ends(const kdk_system *system)
{
    if (!isnan(system->settings.end)) return true;
    for (size_t body = 0; body < system->count; body++)
        if (isnan(end_of(system, body))) return false;
    return system->arrays.at[ENDS].data;
}

stretch kdki_stretch_for(const kdk_system *system, size_t body, const stretch *all, bool *waits)
{
    const body_clock clock = clock_of(system, body);
    const double end = end_of(system, body);
    *waits = false;
    if (isnan(end)) return *all;
    if (all->kind == TAKE_STEPS) return (stretch){STEP_TOWARD, all->steps, end};
    const double target = (all->target - end) * clock.dt < 0 ? all->target : end;
    /* Without a direction, an end that lies behind is a mistake in dt, for the clock to refuse. */
    *waits = kdki_steps_until(clock, target).steps < 0 &&
             (system->settings.direction * clock.dt > 0 || target != end);
    return *waits ? (stretch){TAKE_STEPS, 0, 0} : (stretch){all->kind, all->steps, target};
}
