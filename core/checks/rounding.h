/* An increment below the last digit of x or v is rounded away, or up, in the same direction at every step.
 * A short trial in float32 and in float64 shows that. */
#pragma once

#include "core/checks/extreme_bodies.h"

/* Sets the system's harmless_steps. It fails only for want of memory. */
kdk_status kdki_check_rounding(kdk_system *system, const extreme_bodies *found);
