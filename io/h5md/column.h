/* Reads a dataset that has a value for each body. */
#ifndef IO_H5MD_COLUMN_H
#define IO_H5MD_COLUMN_H

#include "io/base/buffer.h"
#include "io/h5md/common.h"

struct h5_column {
    hid_t dataset;
    bool per_frame;
};

/* These read the frame, first and count of rows. The second appends integers, reals, names or text as cells.
 */
bool kdkio_h5_read_values(const struct h5_column *column, const struct rows *rows, hid_t type, void *values);
bool kdkio_h5_read_cells(const struct h5_column *column, const struct rows *rows, struct buffer *cells);

#endif
