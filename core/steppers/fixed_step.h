/* A fixed step as an interval that watchers see. Those bodies that they halt are left to the caller. */
#ifndef KICKDRIFT_STEPPERS_FIXED_STEP_H
#define KICKDRIFT_STEPPERS_FIXED_STEP_H

#include "core/engine/worker.h"

/* Starts a stretch on a tile that its stepper has loaded, and shows any watchers its first instant. */
void kdki_set_out(worker *worker);
void kdki_take_one_step(worker *worker);
/* Shows them that step. */
void kdki_watch(worker *worker);

#endif
