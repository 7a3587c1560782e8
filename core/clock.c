#include "clock.h"

#include "simd/float_mode.h"

clock_span kdki_span_to(body_clock clock, double target)
{
    double nearest = nearbyint((target - clock.origin) / clock.dt);
    double miss = target - (clock.origin + nearest * clock.dt);
    bool lands = fabs(miss) <= 4 * 0x1p-52 * fmax(fabs(clock.origin), fabs(target));
    bool passes = !lands && (miss < 0) == (clock.dt > 0);
    return (clock_span){nearest - passes - clock.steps, lands};
}

kdk_status kdki_span_of(body_clock clock, const stretch *goal, clock_span *span)
{
    if (goal->kind != TAKE_STEPS && !isfinite(goal->target))
        return FAIL(KDK_ERROR_ARGUMENT, "the end time must be finite, not %g", goal->target);
    *span = goal->kind == TAKE_STEPS ? (clock_span){goal->steps, true} : kdki_span_to(clock, goal->target);
    if (span->steps < 0)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the time %.15g cannot be reached from t = %.15g with dt = %g: it lies on the other "
                    "side, so dt needs the opposite sign",
                    goal->target, clock_now(clock), clock.dt);
    if (!(clock.steps + span->steps < MAX_STEPS))
        return FAIL(KDK_ERROR_ARGUMENT, "the run would take %g steps of dt = %g; the limit is 2^53",
                    clock.steps + span->steps, clock.dt);
    return KDK_OK;
}

kdk_status kdk_steps_to(double t0, double dt, double t, int64_t *steps, int *lands)
{
    if (!steps || !lands) return FAIL_NULL("steps and lands");
    USE_DEFAULT_FLOAT_MODE;
    if (!isfinite(t0) || !isfinite(dt) || dt == 0)
        return FAIL(KDK_ERROR_ARGUMENT, "t0 and dt must be finite, and dt not zero, but they are %g and %g",
                    t0, dt);
    clock_span span;
    kdk_status status = kdki_span_of((body_clock){t0, dt, 0}, &(stretch){FINISH_AT, 0, t}, &span);
    if (status) return status;
    *steps = (int64_t)span.steps;
    *lands = span.lands;
    return KDK_OK;
}
