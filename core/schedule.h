#ifndef KICKDRIFT_SCHEDULE_H
#define KICKDRIFT_SCHEDULE_H

#include "system.h"

/* The public call that some stepping is part of. Its system lends the threads, observer and cancel flag. */
typedef struct {
    kdk_system *owner;
    double done, share; /* of the call: before this part, and in it */
} run_part;

/* Goes the whole way: TAKE_STEPS takes goal.steps, STEP_TOWARD all whole steps that do not pass goal.target,
 * and FINISH_AT those and then the rest. */
kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part);

/* Checks a goal, and gives the most whole steps that it asks of any body and whether all then land on it. */
kdk_status kdki_measure_goal(const kdk_system *system, const stretch *goal, double *most, bool *lands);
/* Moves the clocks and the count of steps on, as a stretch has moved the bodies. */
void kdki_tick(kdk_system *system, const stretch *stretch);

/* tolerance.c: the same as kdki_advance, with each body's step refined to the system's tolerance. */
kdk_status kdki_converge(kdk_system *system, stretch goal, run_part part);

#endif
