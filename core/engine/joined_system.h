/* A system whose bodies each stand for one system of an ensemble, with the axes of all its members. Those are
 * copied in for a stretch, and back after it. */
#pragma once

#include "core/state/members.h"

typedef struct {
    kdk_system *ensemble, *system;
    joining how;
    size_t *bodies; /* of the ensemble: the members of one system after another */
} joined_system;

/* Fills a zeroed one, for systems of so many moving members. Free it even after a failure. */
kdk_status kdki_make_joined(joined_system *made, kdk_system *ensemble, int members, size_t room);
void kdki_free_joined(joined_system *self);
/* Copies in so many systems, which `bodies` lists. */
void kdki_load_joined(joined_system *self, size_t count);
/* Copies them back, and has the members that stopped a system say so. Those that touch merge instead, if they
 * are to: then alone does a joined body keep a stop. Gives whether any did. */
bool kdki_store_joined(joined_system *self);
