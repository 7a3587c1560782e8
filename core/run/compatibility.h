/* Refuses settings that do not fit together, and warns of doubtful ones, saying why. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_check_stepping(const kdk_system *system);
/* Whether the system's precision and method can reach a tolerance. */
kdk_status kdki_check_tolerance(const kdk_system *system, double tolerance);
void kdki_warn_of_settings(kdk_system *system);
