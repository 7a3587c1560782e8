/* The walls on each axis. */
#pragma once

#include "core/state/system.h"

typedef enum { NO_WALL, WALL_PERIODIC, WALL_REFLECT, WALL_ABSORB } wall_kind;

typedef struct {
    uint64_t kind; /* a wall_kind, without padding, since settings are compared as bytes */
    double low, high;
} wall;

typedef struct {
    wall walls[KDK_MAX_DIMENSION];
} box;

box kdki_box_of(const kdk_system *system);
bool kdki_has_walls(const kdk_system *system, wall_kind kind);
bool kdki_walls_take_energy(const kdk_system *system);
