/* Cuts a run into stretches, between which it can be observed and cancelled. */
#pragma once

#include "core/run/stretches.h"

/* Goes the whole way: TAKE_STEPS takes goal.steps, STEP_TOWARD all whole steps that do not pass goal.target,
 * and FINISH_AT those and then the rest. It knows nothing of step halving. */
kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part);
