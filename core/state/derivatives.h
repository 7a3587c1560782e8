/* What the derivatives of the orbits are taken by, and the array that holds them. */
#pragma once

#include "core/state/system.h"

enum { MOST_DERIVATIVES = 128, MOST_TANGENT_ROWS = 896, DERIVATIVE_NAME_SIZE = 96 };

typedef struct {
    const kdk_force *force; /* NULL for a variable of the start */
    size_t term, index;     /* the second is that variable, or the term's argument */
    int member;             /* whose it is in an ensemble, counted from 1; or 0 */
} differential;

/* It never changes, so copies of a system share it. */
typedef struct derivative_list {
    atomic_size_t holders; /* see kdki_drop_shared */
    int count, variables;  /* the second are x, and any v */
    differential by[MOST_DERIVATIVES];
    /* Those of each variable in turn, and last those of the time of a stop. */
    struct derivative_output {
        kdk_output output;
        char name[DERIVATIVE_NAME_SIZE], dimension[KDK_DIMENSION_SIZE];
    } outputs[];
} derivative_list;

/* It has a tangent for each differential: a row for each variable, and one for the time. Its last row has one
 * of these. */
extern const array_spec kdki_tangents;
enum { TANGENTS_UNSET, TANGENTS_MOVE, TANGENTS_STOPPED };

/* Takes a list as --derivatives does, or NULL for none. */
kdk_status kdki_set_derivatives(kdk_system *system, const char *text);

/* NULL for none, as in a reference run, which has the settings alone. */
static inline const derivative_list *derivatives_of(const kdk_system *system)
{
    const derivative_list *list = system->settings.derivatives;
    return list && kdki_find_array(&system->arrays, kdki_tangents.name) ? list : NULL;
}

static inline int tangent_rows_in(const derivative_list *list)
{
    return list ? list->count * (list->variables + 1) : 0;
}
