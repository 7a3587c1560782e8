/* Makes files, groups and datasets. All have checksums, and none records a time, so that equal runs give
 * equal files. Each function gives a negative id on failure. */
#pragma once

#include "io/h5md/common.h"

/* Closing it closes all that is open in it. */
hid_t kdkio_h5_make_file(const char *path);
hid_t kdkio_h5_make_group(hid_t parent, const char *name);
/* The shape is [frame][row][axis], where frame and axis may be absent. */
hid_t kdkio_h5_make_dataset(hid_t parent, const char *name, hid_t type, bool per_frame, int rank,
                            const hsize_t *shape);
/* The rows in each chunk of a dataset that has so many. */
size_t kdkio_h5_chunk_rows(size_t rows);
