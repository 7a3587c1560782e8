/* Reads the rows of a CSV file into memory: a pipe cannot be read twice, and a system needs its count first.
 */
#ifndef IO_CSV_READER_H
#define IO_CSV_READER_H

#include "io/table/input.h"

bool kdkio_csv_input_open(struct input *input, FILE *file);

enum { MAX_TABLE_CELLS = 1 << 25 };

/* For a force's table: every column is text, whatever its name. */
bool kdkio_csv_columns_open(struct input *input, FILE *file);
/* The line on which a row of it starts. */
size_t kdkio_csv_line_of(const struct input *input, size_t row);
char kdkio_csv_separator(const struct input *input);

#endif
