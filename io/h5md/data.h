/* A force's table as HDF5: a dataset for each array, in the root group. */
#pragma once

#include "io/base/atomic_file.h"
#include "io/table/data.h"

bool kdkio_h5_read_data(struct data *data, FILE *file);
bool kdkio_h5_write_data(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units);
