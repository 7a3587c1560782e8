/* With adaptive steps, each source remembers where its present run began. The ephemeris
 * can be made again from there, on any rank, however far the other bodies have got. */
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

extern const array_spec kdki_restart_points;

static inline double *restart_row(const kdk_system *system, int row)
{
    return array_row(kdki_find_array(&system->arrays, kdki_restart_points.name), row);
}

/* Makes the array if the forces need it with such a method, or lets it rest. */
kdk_status kdki_use_restart_points(kdk_system *system, bool adapts);
