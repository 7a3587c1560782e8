/* The radii within which sources stop other bodies. */
#pragma once

#include "core/state/system.h"

/* What each body hit, by its place among the sources, which unlike its index is the same on every rank. */
extern const array_spec kdki_hits;

/* One for each body, or NULL. */
const double *kdki_radii_of(const kdk_system *system);
kdk_status kdki_check_radii(const kdk_system *system);
