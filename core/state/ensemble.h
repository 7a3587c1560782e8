/* An ensemble is bodies in small systems, whose members feel only each other. It has no sources: each system
 * is stepped as one body with the axes of all its members. See core/engine/joined_system.h. */
#pragma once

#include "core/state/system.h"

/* Makes one system of the bodies that have one value in the column, as it is now. */
kdk_status kdki_group_bodies(kdk_system *system, const char *column);
