/* Whether the laws that act about a star agree with the star that the system has. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_check_star(const kdk_system *system);
void kdki_warn_of_star_laws(kdk_system *system);
