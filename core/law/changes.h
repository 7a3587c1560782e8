/* What a term does without its law's knowing: it has a centre, a tilt and a turn about its own z, and
 * parameters that follow tables. */
#pragma once

#include "core/law/terms.h"

typedef enum { TO_MOVE = 1, TO_TURN, TO_TILT } placing_kind; /* by the axes that it needs */

/* Refuses a law that has no such place in space. */
kdk_status kdki_check_placeable(const kdk_force *force, int dimension, placing_kind kind);
kdk_status kdki_set_center(term *term, int dimension, const kdk_data *data);
kdk_status kdki_follow(term *term, size_t parameter, const kdk_data *data, const char *name);
/* Call before a parameter gets a value, a column or a table. */
void kdki_replace_argument(term *term, size_t parameter);

/* With the time. */
bool kdki_term_changes(const term *term);
/* The first force that reads the time, moves, turns or changes, or NULL. */
const kdk_force *kdki_force_in_time(const term_list *terms);
bool kdki_follows_tables(const term_list *terms);
/* Fails unless every table in time reaches from one time to the other. */
kdk_status kdki_check_times(const term_list *terms, double from, double to);

/* A law without a parameter of that name has pattern_speed after its own. */
static inline size_t speed_place(const term *term)
{
    return term->force->plugin.parameter_count;
}

static inline bool holds_speed(const term *term, size_t argument)
{
    return argument == speed_place(term) || term->force->parameters[argument].flags & KDK_TURNS_LAW;
}

/* Whether a parameter that places the term may be other than 0. */
static inline bool has_placing(const term *term, size_t which)
{
    const size_t place = speed_place(term) + which;
    return term->values[place] != 0 || term->columns[place] != NO_COLUMN || term->tables.histories[place];
}

static inline bool is_turning(const term *term)
{
    return has_placing(term, PATTERN_SPEED);
}

static inline bool is_tilted(const term *term)
{
    return has_placing(term, TILT_NODE) || has_placing(term, TILT_ANGLE) || has_placing(term, TILT_SPIN);
}

static inline bool is_placed(const term *term)
{
    return term->tables.center || is_turning(term) || is_tilted(term);
}

static inline size_t argument_count(const term *term)
{
    return speed_place(term) + (is_tilted(term) ? (size_t)PLACING_PARAMETERS : is_turning(term));
}
