/* Estimates the error of an adaptive run from a second one, in float64 with a tighter tolerance. Its state is
 * kept in per-body arrays of the first, so that it is copied, saved and resumed along with it. */
#pragma once

#include "core/run/advance.h"

bool kdki_has_reference_run(const kdk_system *system);
kdk_status kdki_enable_reference_run(kdk_system *system);
void kdki_disable_reference_run(kdk_system *system);
/* Call before the bodies move: those that have no reference yet get one, and the estimates become unknown. */
void kdki_start_reference_run(kdk_system *system);
/* Takes the system and then its reference to the goal, and compares them. */
kdk_status kdki_advance_with_reference_run(kdk_system *system, const stretch *goal, run_part part);
