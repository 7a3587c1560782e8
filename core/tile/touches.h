/* Finds the sources that touch in a step, on the cubics through its ends. */
#pragma once

#include "core/tile/interval.h"

/* The first that a lane meets of those that it would lose to. */
typedef struct {
    double fraction; /* of the step, or INFINITY */
    double time, state[2][3];
    size_t other;
    bool follows_jump; /* it is on the path that leads away from a wall */
    /* These are of the lane's step, with or without a touch. */
    bool has_jumped, has_merged;
    double free_end[2][3]; /* before any event */
} touch;

typedef struct {
    double low[3], high[3];
    size_t lane;
} swept_box;

typedef struct touch_set {
    size_t count;      /* of the lanes that have a touch */
    double first_time; /* of any */
    double from, dt;   /* of the step */
    swept_box *boxes;  /* in the same allocation */
    touch of_lane[];
} touch_set;

/* For kdki_array_destroy. NULL without memory. */
touch_set *kdki_make_touches(size_t lanes);
/* Call on the sources' tile at the start and after each step, before any event has acted. */
void kdki_find_touches(const tile *tile, const interval *step);
/* Call after the events, for the rest of a fixed step in which a wall has moved a body. */
void kdki_find_later_touches(const tile *tile, const interval *step);
/* Merges or stops those bodies in the system, which is at the end of that step; or, if it is at `only_time`,
 * those that touch then. Otherwise that is NaN. */
void kdki_apply_touches(const tile *tile, double only_time);
