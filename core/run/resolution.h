/* Marks the bodies whose fixed step is too long: see "Unresolved bodies" in docs/accuracy.md. */
#pragma once

#include "core/run/advance.h"

/* kdki_advance, and then the marks. Under review those are left to kdk_system_check_resolution. */
kdk_status kdki_advance_and_check(kdk_system *system, const stretch *goal, run_part part);

/* Whether steppers keep each body's ROUGHNESS. It is no edit, so samples and kept accelerations hold. */
kdk_status kdki_keep_roughness(kdk_system *system, bool keeps);
