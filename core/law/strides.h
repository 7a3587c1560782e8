/* No error estimate sees what falls between a step's stages, but a table says where its features are. A
 * stride is the longest way along an axis that cannot pass over one. An axis has one for each point and cell,
 * by turns. */
#pragma once

#include "core/law/lattice.h"

#include <kickdrift/lookup.h>

/* Strides grow this fast with the distance from a feature, so a step that reaches one is at most twice its
 * stride. */
#define STRIDE_SLOPE 0.5

/* Makes an array for each axis. False without memory. */
bool kdki_find_strides(double **found, const kdk_lookup *lookup, const lattice *lattice);

/* From x, either way. Beyond the table it is that of the edge. */
static inline kdk_number stride_at(const kdk_axis *axis, const double *strides, kdk_number x)
{
    const kdk_index index = kdk_cell_of(axis, x = kdk_on_axis(axis, x));
    const kdk_cell_place cell = kdk_cell_at(axis, index);
    const kdk_place at = (kdk_place)strides + 2 * index;
    const kdk_number along = x - cell->start, left = 1 / cell->per_width - along;
    const kdk_number back = at[0] + STRIDE_SLOPE * along,
                     on = at[2] + STRIDE_SLOPE * KDK_PICK(left < 0, -left, left),
                     least = KDK_PICK(back < on, back, on);
    return KDK_PICK(at[1] < least, at[1], least);
}
