/* Finds the sources that touch in a step, on the cubics through its ends. */
#pragma once

#include "core/tile/interval.h"

/* The first that a lane meets of those that it would lose to. */
typedef struct {
    double fraction; /* of the step, or INFINITY */
    double time, state[2][3];
    size_t other;
} touch;

typedef struct {
    double low[3], high[3];
    size_t lane;
} swept_box;

typedef struct touch_set {
    size_t count;      /* of the lanes that have a touch */
    double first_time; /* of any */
    swept_box *boxes;  /* in the same allocation */
    touch of_lane[];
} touch_set;

/* For kdki_array_destroy. NULL without memory. */
touch_set *kdki_make_touches(size_t lanes);
/* Call on the sources' tile after each step, before any event has acted. */
void kdki_find_touches(const tile *tile, const interval *step);
/* Merges or stops those bodies in the system, which is at the end of that step; or, if it is at `only_time`,
 * those that touch then. Otherwise that is NaN. */
void kdki_apply_touches(const tile *tile, double only_time);
