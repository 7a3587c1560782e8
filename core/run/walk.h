/* Takes a tile through a stretch of fixed steps, with whatever happens between them: watchers, and bodies
 * that have fewer steps to take than their neighbours. */
#ifndef KICKDRIFT_RUN_WALK_H
#define KICKDRIFT_RUN_WALK_H

#include "core/run/walker.h"

/* Takes the walker's loaded tile through the stretch, and stores it. */
void kdki_walk(walker *walker);

#endif
