#include "clock.h"

#include <math.h>

clock_span kdki_span_to(body_clock clock, double target)
{
    double nearest = nearbyint((target - clock.origin) / clock.dt);
    double miss = target - (clock.origin + nearest * clock.dt);
    bool lands = fabs(miss) <= 4 * 0x1p-52 * fmax(fabs(clock.origin), fabs(target));
    bool passes = !lands && (miss < 0) == (clock.dt > 0);
    return (clock_span){nearest - passes - clock.steps, lands};
}

leg kdki_leg_of(body_clock clock, const stretch *stretch)
{
    if (stretch->kind == TAKE_STEPS) return (leg){clock, stretch->steps};
    clock_span span = kdki_span_to(clock, stretch->target);
    if (stretch->kind == STEP_TOWARD) return (leg){clock, fmin(span.steps, stretch->steps)};
    if (span.lands) return (leg){clock, 0};
    return (leg){{clock_now(clock), stretch->target - clock_now(clock), 0}, 1};
}

body_clock kdki_clock_after(body_clock clock, const stretch *stretch)
{
    double taken = kdki_leg_of(clock, stretch).steps;
    if (stretch->kind == FINISH_AT && taken > 0) return (body_clock){stretch->target, clock.dt, 0};
    clock.steps += taken;
    return clock;
}
