/* A fixed step cannot follow a body past a planet, so such bodies are marked. This looks at each evaluation
 * of gravity, and is no watcher, because those take a tile one step at a time at twice the cost. */
#pragma once

#include "core/tile/tile.h"

/* Finds the star and its planets among the sources, if they are that, or if the method `orbits_star`. False
 * without memory. */
bool kdki_find_planets(source_set *sources, const kdk_system *system, bool orbits_star);
/* Takes gravity's call, once that has the sources' positions. */
void kdki_mark_encounters(tile *tile, const kdk_tile *call);
bool kdki_may_hold_planets(const kdk_system *ensemble);
/* Takes the call of the force on joined bodies, if that has marks. */
void kdki_mark_members(tile *tile, const kdk_tile *call);
