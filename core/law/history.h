/* Tables in time: a centre's path, or a parameter's values. */
#pragma once

#include "core/law/table.h"

/* Makes a table of one axis and up to four values, with what only tables in time have. */
kdk_status kdki_make_history(table **made, const table_form *form, const kdk_data *data);
/* The longest step from t, either way, that cannot pass over a change as large as the table's range. */
static inline kdk_number stride_at(const table *history, kdk_number t)
{
    const kdk_axis *axis = &history->lookup.axes[0];
    const kdk_index index = kdk_cell_of(axis, t = kdk_on_axis(axis, t));
    const kdk_cell_place cell = kdk_cell_at(axis, index);
    const kdk_place at = (kdk_place)history->strides + 2 * index;
    const kdk_number along = t - cell->start, left = 1 / cell->per_width - along;
    const kdk_number back = at[0] + along, on = at[2] + KDK_PICK(left < 0, -left, left),
                     least = KDK_PICK(back < on, back, on);
    return KDK_PICK(at[1] < least, at[1], least);
}

/* The integral of one value from t = 0. Between 0 and a table that does not reach it, the nearer end holds.
 */
kdk_status kdki_integrate_history(table **made, const table *rate);
