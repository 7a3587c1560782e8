/* Takes a tile through a stretch of fixed steps, with whatever happens between them: watchers, and bodies
 * that have fewer steps to take than their neighbours. */
#ifndef KICKDRIFT_ENGINE_FIXED_SCHEDULE_H
#define KICKDRIFT_ENGINE_FIXED_SCHEDULE_H

#include "core/engine/worker.h"

/* Takes the worker's loaded tile through the stretch, and stores it. */
void kdki_walk(worker *worker);

#endif
