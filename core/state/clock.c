#include "clock.h"

#include "simd/float_mode.h"

step_count kdki_steps_until(body_clock clock, double target)
{
    if (clock.dt == 0) return (step_count){0, true}; /* only a clock that moves no body lacks its dt */
    double nearest = round((target - clock.origin) / clock.dt);
    double miss = target - (clock.origin + nearest * clock.dt);
    bool lands = fabs(miss) <= 4 * 0x1p-52 * fmax(fabs(clock.origin), fabs(target));
    bool passes = !lands && (miss < 0) == (clock.dt > 0);
    return (step_count){nearest - passes - clock.steps, lands};
}

kdk_status kdki_steps_for(body_clock clock, const stretch *goal, step_count *needed)
{
    if (goal->kind != TAKE_STEPS && !isfinite(goal->target)) return check_end(goal->target);
    *needed =
        goal->kind == TAKE_STEPS ? (step_count){goal->steps, true} : kdki_steps_until(clock, goal->target);
    if (needed->steps < 0)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the time %.15g cannot be reached from t = %.15g with dt = %g: it lies on the other "
                    "side, so dt needs the opposite sign",
                    goal->target, clock_now(clock), clock.dt);
    if (!(clock.steps + needed->steps < MAX_STEPS))
        return FAIL(KDK_ERROR_ARGUMENT, "the run would take %g steps of dt = %g; the limit is 2^53",
                    clock.steps + needed->steps, clock.dt);
    return KDK_OK;
}

kdk_status kdk_steps_to(double t0, double dt, double t, int64_t *steps, int *lands)
{
    if (!steps || !lands) return FAIL_NULL("steps and lands");
    USE_DEFAULT_FLOAT_MODE;
    if (!isfinite(t0) || !isfinite(dt) || dt == 0)
        return FAIL(KDK_ERROR_ARGUMENT, "t0 and dt must be finite, and dt not zero, but they are %g and %g",
                    t0, dt);
    step_count needed = {0};
    TRY(kdki_steps_for(clock_from(t0, dt), &(stretch){FINISH_AT, 0, t}, &needed));
    *steps = (int64_t)needed.steps;
    *lands = needed.lands;
    return KDK_OK;
}
