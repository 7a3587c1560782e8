/* Values on a grid, ready for lookups: a law's table, the path of its centre, or a parameter in time.
 * A table never changes, so systems and threads share it. */
#ifndef KICKDRIFT_LAW_TABLE_H
#define KICKDRIFT_LAW_TABLE_H

#include "core/law/form.h"

#include <kickdrift/lookup.h>
#include <stdatomic.h>

/* One cell of a spline with up to four values, by power of the fraction of the cell. */
typedef struct {
    kdk_quad power[4];
} cubic_piece;

typedef struct {
    kdk_lookup lookup;
    cubic_piece *pieces; /* of a table in time */
    uint64_t checksum;   /* of its coordinates and values, however they were stored */
    char *origin;
    atomic_size_t holders;
} table;

/* Checks and copies the arrays of a matched form. */
kdk_status kdki_make_table(table **made, const table_form *form, const kdk_data *data);
/* Of a table of one axis and value, the integral from 0, or from the end that is nearer to 0. */
kdk_status kdki_integrate_table(table **made, const table *rate);
/* Gives a new table of one axis its pieces, which are quicker to read than B-splines. */
kdk_status kdki_cut_into_pieces(table *table);
/* Both allow NULL. The last holder to drop a table frees it. */
table *kdki_hold_table(table *table);
void kdki_drop_table(table *table);

#endif
