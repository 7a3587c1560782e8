/* Estimates the error of an adaptive run from a second one, in float64 with a tighter tolerance. Its state is
 * kept in per-body arrays of the first, so that it is copied, saved and resumed along with it. */
#ifndef KICKDRIFT_RUN_SHADOW_H
#define KICKDRIFT_RUN_SHADOW_H

#include "core/run/advance.h"

bool kdki_has_shadow(const kdk_system *system);
void kdki_rest_shadow(kdk_system *system);
/* Call before the bodies move: those that have no shadow yet get one, and the estimates become unknown. */
void kdki_cast_shadow(kdk_system *system);
/* Takes the system and then its shadow to the goal, and compares them. */
kdk_status kdki_advance_with_shadow(kdk_system *system, const stretch *goal, run_part part);

#endif
