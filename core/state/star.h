/* Whether the laws that act about a star agree with the star that the system has. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_check_star(const kdk_system *system);
void kdki_warn_of_star_laws(kdk_system *system);
/* The first source of a force between bodies from `body` on, or the number of bodies. */
size_t kdki_next_source(const kdk_system *system, const term *pair, size_t body);
