/* The step-size controller's state: what each body remembers in order to choose its next adaptive step. */
#pragma once

#include "core/state/system.h"

/* The rows of the array: 0 is not yet known. A next step of NaN could not be made short enough. */
enum { NEXT_DT, LAST_IDEAL_DT, LONGEST_DT, CONTROL_ROWS };

extern const array_spec kdki_control, kdki_step_counts;

/* Where an adaptive stepper's lanes are in time. Its own bytes start with this. */
typedef struct {
    double *now;
    double *goal;         /* the time that the lane has to reach */
    double *limit;        /* the time that no step may pass, or an infinity in its direction */
    double *const *steps; /* taken so far */
    double arriving;      /* the outcome of a lane whose next step may reach its goal: ARRIVING, or 0 */
} lane_times;

/* Whether a body has adaptive steps ahead of it. */
static inline bool can_step(const kdk_system *system, size_t body)
{
    return !is_stopped(system, body) && statuses_of(system)[body] != KDK_BODY_UNCONVERGED;
}

/* A body that turns round, or was given up and then set going again, forgets its steps. */
void kdki_set_direction(const kdk_system *system, void *const *control, size_t lane, size_t body,
                        double direction);
/* Makes the arrays, or lets them rest. */
kdk_status kdki_use_control(kdk_system *system, bool adapts);
/* The tolerance that was given, or the default. */
double kdki_step_tolerance(const kdk_system *system);
/* That of the sources is tighter, since their error is every body's, and they are few. */
double kdki_source_tolerance(const kdk_system *system);
double kdki_most_steps(const kdk_system *system);
