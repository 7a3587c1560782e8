/* With adaptive steps, each source remembers where its present run began. The ephemeris
 * can be made again from there, on any rank, however far the other bodies have got. It has a second point,
 * where the latest window began, which serves sooner unless some body is behind it. */
#pragma once

#include "core/state/system.h"

/* The rows, all doubles. The hash is that of the sources as the run last left them. */
enum {
    RESTART_TIME,
    RESTART_DIRECTION,
    RESTART_HASH,
    RESTART_STEPS,
    RESTART_CONTROL,
    RESTART_STATE = RESTART_CONTROL + 3
};

/* The second has no direction or hash of its own, and a time of NaN until there is a second window. */
extern const array_spec kdki_restart_points, kdki_window_starts;

static inline double *restart_row(const kdk_system *system, int row)
{
    return array_row(kdki_find_array(&system->arrays, kdki_restart_points.name), row);
}

static inline body_array *window_starts_of(const kdk_system *system)
{
    return kdki_find_array(&system->arrays, kdki_window_starts.name);
}

/* Makes the arrays if the forces need them with such a method, or lets them rest. */
kdk_status kdki_use_restart_points(kdk_system *system, bool adapts);
