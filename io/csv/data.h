/* A force's table as CSV: a column for each array, and a row for each point. */
#ifndef IO_CSV_DATA_H
#define IO_CSV_DATA_H

#include "io/base/atomic_file.h"
#include "io/table/data.h"

bool kdkio_csv_read_data(struct data *data, FILE *file);
bool kdkio_csv_write_data(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units);

#endif
