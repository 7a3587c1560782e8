/* A system's forces and their arguments. */
#pragma once

#include "core/state/system.h"

/* Whether the system has a force of that number. */
kdk_status kdki_check_force(const kdk_system *system, size_t force);
kdk_status kdki_find_argument(const kdk_system *system, size_t force, const char *parameter, size_t *index);
/* Whether every parameter has a value, and each body's is in range. */
kdk_status kdki_check_arguments(const kdk_system *system);
kdk_status kdki_check_arguments_of(const kdk_system *system, size_t first, size_t end);

/* What bodies orbit: kepler's centre, or else the first source of gravity; or NULL. */
const term *kdki_star_term(const kdk_system *system);

static inline const double *column_at(const kdk_system *system, int place)
{
    return (const double *)system->arrays.at[place].data;
}

static inline double argument_of(const kdk_system *system, const term *term, size_t parameter, size_t body)
{
    int column = term->columns[parameter];
    return column == NO_COLUMN ? term->values[parameter] : column_at(system, column)[body];
}

/* `pair` is the system's force between bodies, or NULL. A body that has stopped pulls no more, but an
 * ensemble's stop with their whole system. */
static inline bool is_source(const kdk_system *system, const term *pair, size_t body)
{
    return pair && argument_of(system, pair, 0, body) != 0 &&
           (is_ensemble(system) || !is_stopped(system, body));
}

/* The first source from `body` on, or the number of bodies. */
static inline size_t next_source(const kdk_system *system, const term *pair, size_t body)
{
    while (body < system->count && !is_source(system, pair, body)) body++;
    return body;
}

#define FOR_SOURCES(body, system, pair)                                                                      \
    for (size_t body = (pair) ? next_source(system, pair, 0) : SIZE_MAX; (body) < (system)->count;           \
         (body) = next_source(system, pair, (body) + 1))
