/* Moves bodies along Kepler orbits of any eccentricity. */
#pragma once

#include "core/base/lane_source.h"

#define drift_on_orbits VARIANT(kdki_drift_on_orbits)

/* `state` has the rows of x and then of v, about the centre. They move for the time fraction·dt. A body for
 * which that has no answer gets NaNs. */
void drift_on_orbits(size_t count, int dimension, void *const *state, kdk_operand gm, kdk_operand dt,
                     kdk_scalar fraction);
