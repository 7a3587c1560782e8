/* The size of an adaptive orbit that lies far from the origin, where |x| is no measure of its errors. */
#pragma once

#include "core/state/system.h"

/* Each is the distance to the nearest source or centre, or the travel in one step if that is more. It is 0
 * unless it is known, and below a thousandth of |x|. */
void kdki_far_orbit_sizes(kdk_system *system, size_t first, size_t count, double *sizes);
/* The distance to the nearest source, or centre that a force was given. Infinite if there is none. */
double kdki_nearest_center(const kdk_system *system, size_t body);
