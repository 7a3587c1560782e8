/* The orbital elements of a system's bodies. As outputs they are worked out when read, and take no memory. */
#pragma once

#include "core/law/paths.h"
#include "core/state/system.h"

#include <kickdrift/private.h>

/* What the bodies orbit. */
typedef struct {
    const term *term;      /* whose first parameter is gm */
    size_t source;         /* KDK_NO_SOURCE for a mass that is fixed at the origin */
    const path_set *paths; /* in place of those two: the first of its sources, and its plane of elements */
} primary;

kdk_status kdki_find_primary(const kdk_system *system, primary *found);
/* In an ensemble, each system has its own. */
primary kdki_primary_of(const kdk_system *system, primary center, size_t body);
/* A source is pulled by the body in turn, so their relative orbit has the sum of the two. */
double kdki_gm_for(const kdk_system *system, primary center, size_t body);
double kdki_primary_value(const kdk_system *system, primary center, state_part part, int axis);
/* Whether the body is at the primary's time. */
bool kdki_is_in_step(const kdk_system *system, primary center, size_t body);

/* Takes x or v from the plane of the paths' elements to their axes, or with a sign of −1 back. */
void kdki_turn_from_plane(const path_set *paths, double sign, double vector[3]);

/* NULL past the last, or unless they were added to the outputs. */
const kdk_output *kdki_element_output(const kdk_system *system, size_t index);
kdk_status kdki_read_element(const kdk_system *system, size_t index, size_t first, size_t count,
                             double *values);
