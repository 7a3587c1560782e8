/* Time is never accumulated: it is origin + n·dt for a whole number n. */
#pragma once

#include "core/base/error.h"

#include <math.h>

/* Counts of steps are doubles, which hold them exactly up to this. */
#define MAX_STEPS 0x1p53

typedef struct {
    double origin, dt, steps;
    double time; /* what users see: the target itself, when the steps have just reached one to rounding */
} body_clock;

static inline body_clock clock_from(double time, double dt)
{
    return (body_clock){time, dt, 0, time};
}

/* The time a fraction of the way through the step that starts `steps` from now. */
static inline double clock_time(body_clock clock, double steps, double fraction)
{
    return clock.origin + ((clock.steps + steps) + fraction) * clock.dt;
}

static inline double clock_now(body_clock clock)
{
    return clock_time(clock, 0, 0);
}

/* The whole steps that do not pass a time, negative if it is behind; and whether they land on it. */
typedef struct {
    double steps;
    bool lands;
} step_count;

step_count kdki_steps_until(body_clock clock, double target);

/* What all bodies are asked to do before they next meet. */
typedef enum {
    TAKE_STEPS,
    STEP_TOWARD, /* the steps that do not pass the target */
    FINISH_AT,   /* those, and a shorter one to it */
    STEP_PAST    /* adaptive steps, up to the one that holds the target */
} stretch_kind;

typedef struct stretch {
    stretch_kind kind;
    double steps;  /* at most, toward a target */
    double target; /* NaN is each body's own end */
} stretch;

/* One body's part in a stretch. */
typedef struct {
    body_clock clock;
    double steps;
} step_range;

static inline kdk_status check_end(double t)
{
    return isfinite(t) ? KDK_OK : FAIL(KDK_ERROR_ARGUMENT, "the end time must be finite, not %g", t);
}

/* The steps of a whole run, or why the clock cannot go that far. */
kdk_status kdki_steps_for(body_clock clock, const stretch *goal, step_count *needed);

static inline step_range step_range_of(body_clock clock, const stretch *stretch)
{
    if (stretch->kind == TAKE_STEPS) return (step_range){clock, stretch->steps};
    step_count needed = kdki_steps_until(clock, stretch->target);
    if (stretch->kind == STEP_TOWARD) return (step_range){clock, fmin(fmax(needed.steps, 0), stretch->steps)};
    if (needed.lands) return (step_range){clock, 0};
    return (step_range){clock_from(clock_now(clock), stretch->target - clock_now(clock)), 1};
}

static inline body_clock clock_after(body_clock clock, const stretch *stretch)
{
    double taken = step_range_of(clock, stretch).steps;
    if (taken == 0) return clock;
    if (stretch->kind == FINISH_AT) return clock_from(stretch->target, clock.dt);
    clock.steps += taken;
    clock.time = clock_now(clock);
    return clock;
}
