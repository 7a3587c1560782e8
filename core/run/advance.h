/* Cuts a run into stretches, between which it can be observed and cancelled. */
#ifndef KICKDRIFT_RUN_ADVANCE_H
#define KICKDRIFT_RUN_ADVANCE_H

#include "core/state/system.h"

/* The public call that some stepping is part of. Its system lends the threads, observer and cancel flag. */
typedef struct {
    kdk_system *owner;
    double done, fraction; /* of the call: before this part, and in it */
} run_part;

/* Goes the whole way: TAKE_STEPS takes goal.steps, STEP_TOWARD all whole steps that do not pass goal.target,
 * and FINISH_AT those and then the rest. It knows nothing of step halving. */
kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part);

/* The same with adaptive steps, and a follower for STEP_PAST or else NULL. */
kdk_status kdki_advance_with(kdk_system *system, kdk_system *follower, const stretch *goal, run_part part);

#endif
