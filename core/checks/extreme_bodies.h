/* The bodies most likely to show that float32 is not enough: those with the least and most of any quantity.
 */
#pragma once

#include "core/state/system.h"

enum { MAX_EXTREMES = 128 };

typedef struct {
    size_t bodies[MAX_EXTREMES];
    size_t count;
} extreme_bodies;

/* For a system of float32 lanes that has bodies. */
extreme_bodies kdki_find_extreme_bodies(const kdk_system *system);
