/* The radii within which sources stop other bodies. */
#pragma once

#include "core/state/system.h"

/* The strength of a source that another has absorbed, by whose sign it keeps its number. */
#define FORMER_SOURCE (-0.0)

/* What each body hit, by its number among those that are or have been sources, which unlike its index is the
 * same on every rank. With a tree, every rank has all bodies, and all have numbers. */
extern const array_spec kdki_hits;

/* One for each body, or NULL. */
const double *kdki_radii_of(const kdk_system *system);
kdk_status kdki_check_radii(const kdk_system *system);
bool kdki_has_number(const kdk_system *system, const term *pair, size_t body);
/* Stops a body that has hit a source at the time t. */
void kdki_collide(kdk_system *system, size_t body, size_t source, double t);
