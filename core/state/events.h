/* The events that a system records, or stops at. */
#pragma once

#include "core/state/system.h"

/* Refuses an event that these bodies cannot have. */
kdk_status kdki_check_event(const kdk_system *system, int which);
/* Refuses a turning frame that the forces do not define. */
kdk_status kdki_check_frame(const kdk_system *system);
/* Hands the system that is behind the crossings that its bodies have got to. */
void kdki_pass_crossings(kdk_system *lookahead, kdk_system *step_starts);
