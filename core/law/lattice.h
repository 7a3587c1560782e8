/* Checks that a user's arrays fill a grid, and finds where each point is in them. */
#pragma once

#include "core/law/form.h"

/* An axis that the form lacks has one point. */
typedef struct {
    size_t points[KDK_MAX_TABLE_AXES];
    size_t images[KDK_MAX_TABLE_AXES];       /* so many of those come first, and mirror the last */
    double *coordinates[KDK_MAX_TABLE_AXES]; /* rising */
    ptrdiff_t first, steps[KDK_MAX_TABLE_AXES];
} lattice;

/* Point (i, j, k) is at first + i·steps[0] + j·steps[1] + k·steps[2] in each array of values, once each index
 * has been through this. */
static inline size_t given_index(const lattice *lattice, int axis, size_t i)
{
    const size_t images = lattice->images[axis];
    return i < images ? lattice->points[axis] - images - 1 - i : i - images;
}

/* Fills a zeroed lattice from a matched form. Free it even after a failure. */
kdk_status kdki_find_lattice(lattice *lattice, const table_form *form, const kdk_data *data);
void kdki_free_lattice(lattice *lattice);

typedef struct {
    char text[96];
} place_text;

/* Where a number of an array stands, such as "line 7" or "index [2, 0]". */
place_text kdki_place_in(const kdk_data *data, const kdk_array *array, size_t index);
