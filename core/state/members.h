/* The members of each system of an ensemble. */
#pragma once

#include "core/law/joined_force.h"
#include "core/state/system.h"

/* These list in rising order the members of a body's system, or those that have not stopped; and count them.
 */
int kdki_members_of(const kdk_system *system, size_t body, size_t members[MOST_MEMBERS]);
int kdki_moving_members(const kdk_system *system, size_t body, size_t members[MOST_MEMBERS]);
/* Its place among the members of its system. */
int kdki_member_number(const kdk_system *system, size_t body);
/* The first member of its system that is a source, or the number of bodies. */
size_t kdki_star_member(const kdk_system *system, size_t body);
/* Blanks what a new position, velocity or time voids: in an ensemble, for those bodies' whole systems. */
void kdki_note_move(kdk_system *system, size_t first, size_t count);

/* The members of a system form a ring. */
static inline size_t next_member(const kdk_system *system, size_t body)
{
    return (size_t)((const double *)system->arrays.at[NEXT_MEMBERS].data)[body];
}

/* A loop over the systems takes each at this body. */
static inline bool is_last_member(const kdk_system *system, size_t body)
{
    return next_member(system, body) <= body;
}

/* Of the system of a body that moves. */
static inline size_t first_moving_member(const kdk_system *system, size_t body)
{
    size_t members[MOST_MEMBERS];
    kdki_moving_members(system, body, members);
    return *members;
}
