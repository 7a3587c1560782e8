/* Moves bodies along Kepler orbits of any eccentricity. */
#pragma once

#include "core/base/lane_source.h"
#include "core/tile/tangent_rows.h"

#define drift_on_orbits VARIANT(kdki_drift_on_orbits)
#define drift_with_tangents VARIANT(kdki_drift_with_tangents)

/* `state` has the rows of x and then of v, about the centre. They move for the time fraction·dt. A body for
 * which that has no answer gets NaNs. */
void drift_on_orbits(size_t count, int dimension, void *const *state, kdk_operand gm, kdk_operand dt,
                     kdk_scalar fraction);

typedef struct {
    const tangent_set *set;
    int by_gm;       /* the one that is a derivative by gm, or −1 */
    int first, axes; /* the orbit's first axis among theirs, and how many those are */
} orbit_tangents;

void drift_with_tangents(size_t count, int dimension, void *const *state, kdk_operand gm, kdk_operand dt,
                         kdk_scalar fraction, orbit_tangents tangents);
