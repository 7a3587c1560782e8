/* All forces on the members of a system, joined into one force on a body that has the axes of all of them. */
#pragma once

#include "core/law/terms.h"

#include <kickdrift/private.h>

enum { MOST_MEMBERS = KDK_MAX_MEMBERS, ALL_MEMBERS = -1 };
/* What stops a joined body, which keeps it as one number. A member that leaves is its own `other`. */
typedef enum { MEMBER_LEAVES, MEMBERS_MEET, MEMBERS_TOUCH } member_stop_kind;

typedef struct {
    member_stop_kind kind;
    int member, other;
} member_stop;

static inline int number_of_stop(member_stop stop)
{
    return ((int)stop.kind * MOST_MEMBERS + stop.other) * MOST_MEMBERS + stop.member;
}

static inline member_stop stop_of_number(int number)
{
    return (member_stop){(member_stop_kind)(number / MOST_MEMBERS / MOST_MEMBERS), number % MOST_MEMBERS,
                         number / MOST_MEMBERS % MOST_MEMBERS};
}

/* A parameter of the joined force. */
typedef struct {
    const term *term; /* NULL for a radius, which only events read */
    size_t index;
    int member; /* or ALL_MEMBERS */
} member_parameter;

typedef struct {
    const term_list *terms;
    uint64_t about_star; /* a bit for each term that acts about the first member */
    int members, axes;
    size_t width;
    bool has_massless;
    /* For Wisdom and Holman's map: in its variables, and without the pull of the star. */
    bool is_heliocentric;
    /* The members' strengths come first, and then any radii. A parameter that is not here is a constant. */
    size_t parameter_count;
    member_parameter parameters[KDK_MAX_PARAMETERS];
} joining;

/* Its potential, if all laws have a constant one, is that of the whole system, with strengths as masses. */
kdk_status kdki_join_forces(kdk_force **force, const joining *how);
/* The place of a parameter in the list, or the list's length. */
size_t kdki_joined_parameter(const joining *how, const term *term, size_t index, int member);
