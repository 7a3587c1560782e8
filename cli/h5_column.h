/* Reads a dataset that has a value for each body. */
#ifndef CLI_H5_COLUMN_H
#define CLI_H5_COLUMN_H

#include "cli/h5.h"

struct h5_column {
    hid_t dataset;
    bool per_frame;
};

/* These read the frame, first and count of rows. The second appends integers, reals, names or text as cells.
 */
bool h5_read_values(const struct h5_column *column, const struct rows *rows, hid_t type, void *values);
bool h5_read_cells(const struct h5_column *column, const struct rows *rows, struct buffer *cells);

#endif
