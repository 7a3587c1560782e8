/* Systems made of some of the bodies of another: all of them, if `bodies` is NULL. */
#pragma once

#include "core/state/system.h"

/* Under the same forces, in any precision, with the states, clocks and columns but no other settings. */
kdk_status kdki_select(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count,
                       kdk_precision precision);
/* In the system's own precision, with everything. */
kdk_status kdki_select_whole(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count);
