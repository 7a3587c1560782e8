/* The walls on each axis. */
#pragma once

#include "core/state/system.h"

bool kdki_has_walls(const kdk_system *system, wall_kind kind);
bool kdki_walls_take_energy(const kdk_system *system);
