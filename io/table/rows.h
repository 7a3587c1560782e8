/* The one shape in which bodies travel between files and a system: blocks of rows under a schema. */
#pragma once

#include <stddef.h>

#include "io/table/schema.h"

enum { BLOCK_ROWS = 4096 };

/* A body's energy at the start, and what its change is measured against if that is not its magnitude, else 0.
 */
struct initial_energy {
    double value, scale;
};

/* A view of consecutive bodies in one frame. */
struct rows {
    size_t frame;
    double time; /* NaN if it is unknown, or differs between bodies */
    size_t first, count;
    const double *numbers; /* row after row */
    const char *text;      /* row after row, each cell ended by a NUL */
    /* A checkpoint has these in place of numbers. */
    const void *records;
    const struct initial_energy *energies;
};

const char *kdkio_skip_cells(const char *text, size_t count);
/* The cell of a text column, in the row that starts at row. */
const char *kdkio_cell_of(const struct schema *schema, const char *row, int column);
/* The number in any column of row `index`, whose text starts at row; NaN if it is none. */
double kdkio_rows_number(const struct schema *schema, const struct rows *rows, size_t index, const char *row,
                         int column);
/* The time of the frame or, in a series of snapshots that has none, of its first body. */
double kdkio_rows_time(const struct schema *schema, const struct rows *rows);
/* Whether size bytes are exactly so many cells. */
bool kdkio_holds_cells(const char *text, size_t size, size_t count);
/* The size of the block that starts after `done` of `total` rows. */
size_t kdkio_block_rows(size_t done, size_t total);
