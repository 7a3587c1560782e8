/* tree-gravity. All bodies that move share the sources' tile, the massless too, since a tree serves for one
 * instant only. */
#pragma once

#include "core/tile/tile.h"

/* Checks the force, and gives the system the tree's memory. */
kdk_status kdki_reserve_tree(const law_set *laws, kdk_system *system);
/* Does what the law's own kernel would do with the call. */
void kdki_sum_by_tree(tile *tile, const kdk_tile *call, bool wants_potential);
