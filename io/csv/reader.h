/* Reads the rows of a CSV file into memory: a pipe cannot be read twice, and a system needs its count first.
 */
#pragma once

#include "io/table/data.h"
#include "io/table/input.h"

bool kdkio_csv_input_open(struct input *input, FILE *file);

enum { MAX_TABLE_CELLS = 1 << 25 };

/* A force's table has a column for each array, and a row for each point. */
bool kdkio_csv_read_data(struct data *data, FILE *file);
