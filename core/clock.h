/* Time is never accumulated: it is origin + n·dt for a whole number n. */
#ifndef KICKDRIFT_CLOCK_H
#define KICKDRIFT_CLOCK_H

#include "error.h"

#include <math.h>

/* Counts of steps are doubles, which hold them exactly up to this. */
#define MAX_STEPS 0x1p53

typedef struct {
    double origin, dt, steps;
} body_clock;

/* The time `share` of the way through the step that starts `steps` from now. */
static inline double clock_time(body_clock clock, double steps, double share)
{
    return clock.origin + ((clock.steps + steps) + share) * clock.dt;
}

static inline double clock_now(body_clock clock)
{
    return clock_time(clock, 0, 0);
}

/* The whole steps that do not pass a time, negative if it is behind; and whether they land on it. */
typedef struct {
    double steps;
    bool lands;
} clock_span;

clock_span kdki_span_to(body_clock clock, double target);

/* What all bodies are asked to do before they next meet. */
typedef struct {
    enum { TAKE_STEPS, STEP_TOWARD, FINISH_AT } kind;
    double steps; /* at most, toward a target */
    double target;
} stretch;

/* One body's part in a stretch. */
typedef struct {
    body_clock clock;
    double steps;
} leg;

/* The span of a whole run, or why the clock cannot go that far. */
kdk_status kdki_span_of(body_clock clock, const stretch *goal, clock_span *span);

static inline leg leg_of(body_clock clock, const stretch *stretch)
{
    if (stretch->kind == TAKE_STEPS) return (leg){clock, stretch->steps};
    clock_span span = kdki_span_to(clock, stretch->target);
    if (stretch->kind == STEP_TOWARD) return (leg){clock, fmin(span.steps, stretch->steps)};
    if (span.lands) return (leg){clock, 0};
    return (leg){{clock_now(clock), stretch->target - clock_now(clock), 0}, 1};
}

static inline body_clock clock_after(body_clock clock, const stretch *stretch)
{
    double taken = leg_of(clock, stretch).steps;
    if (stretch->kind == FINISH_AT && taken > 0) return (body_clock){stretch->target, clock.dt, 0};
    clock.steps += taken;
    return clock;
}

#endif
