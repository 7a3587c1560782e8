/* One body's orbital elements, and its position and velocity relative to what it orbits. */
#pragma once

#include "core/base/error.h"

/* Fails with the cause alone, which names no body. */
kdk_status kdki_state_on(const kdk_elements *orbit, double gm, double x[3], double v[3]);
/* All NaN if the state is not finite, or is at the centre. */
kdk_elements kdki_elements_of(const double x[3], const double v[3], double gm);
/* Puts the body's index before the message, unless it was the only one. */
kdk_status kdki_blame_body(kdk_status status, size_t body, size_t count);
