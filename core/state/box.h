/* The walls on each axis. Three watchers act on them, each on its own kinds. */
#ifndef KICKDRIFT_STATE_BOX_H
#define KICKDRIFT_STATE_BOX_H

#include "core/state/system.h"

typedef enum {
    NO_WALL,
    WALL_PERIODIC,
    WALL_MIRROR, /* reflects the end of a step, as release 1.0 did */
    WALL_ABSORB,
    WALL_BOUNCE /* reflects the path, with a restitution */
} wall_kind;

typedef struct {
    uint64_t kind; /* a wall_kind, without padding, since settings are compared as bytes */
    double low, high;
} wall;

typedef struct {
    wall walls[KDK_MAX_DIMENSION];
    double restitution;
} box;

box kdki_box_of(const kdk_system *system);
bool kdki_has_walls(const kdk_system *system, wall_kind kind);
bool kdki_walls_take_energy(const kdk_system *system);
/* Refuses what has to follow a path inside a fixed step, if walls make that jump. */
kdk_status kdki_check_smooth(const kdk_system *system, const char *what, bool paths_jump);

#endif
