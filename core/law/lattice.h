/* Checks that a user's arrays fill a grid, and finds where each point is in them. */
#pragma once

#include "core/law/form.h"

/* Point (i, j, k) is at first + i·steps[0] + j·steps[1] + k·steps[2] in each array of values. An axis that
 * the form lacks has one point. */
typedef struct {
    size_t points[KDK_MAX_TABLE_AXES];
    double *coordinates[KDK_MAX_TABLE_AXES]; /* rising */
    ptrdiff_t first, steps[KDK_MAX_TABLE_AXES];
} lattice;

/* Fills a zeroed lattice from a matched form. Free it even after a failure. */
kdk_status kdki_find_lattice(lattice *lattice, const table_form *form, const kdk_data *data);
void kdki_free_lattice(lattice *lattice);

typedef struct {
    char text[96];
} place_text;

/* Where a number of an array stands, such as "line 7" or "index [2, 0]". */
place_text kdki_place_in(const kdk_data *data, const kdk_array *array, size_t index);
