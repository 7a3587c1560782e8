/* Sources that touch become one. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_turn_on_merging(kdk_system *system);
/* If the system merges, makes the columns of its gm and radii ones that are saved and shown. */
kdk_status kdki_use_merging(kdk_system *system);
/* Joins two sources as they stand, and gives the survivor. The other has collided at the time t. The caller
 * sees to the plan, which lists the sources. */
size_t kdki_merge_bodies(kdk_system *system, size_t first, size_t second, double t);
