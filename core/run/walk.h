/* Takes a tile through a stretch, with whatever happens between its steps: watchers, and bodies that have
 * fewer steps to take than their neighbours. */
#ifndef KICKDRIFT_RUN_WALK_H
#define KICKDRIFT_RUN_WALK_H

#include "core/run/recipe.h"

/* A tile, with what its stepper and its watchers keep for it. */
typedef struct {
    const recipe *recipe;
    tile *tile;
    void *stepper, *watchers[MAX_WATCHERS];
    kdk_operand dt;
    axes start_x, start_v, start_rate;
    interval step;
} walker;

/* Gives NULL without memory. */
walker *kdki_walker_create(kdk_system *system, const recipe *recipe, size_t capacity);
void kdki_walker_destroy(walker *walker);
/* Takes its loaded tile through the stretch, and stores it. */
void kdki_walk(walker *walker);

#endif
