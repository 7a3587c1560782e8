/* Reads the rows of a CSV file into memory: a pipe cannot be read twice, and a system needs its count first.
 */
#ifndef IO_CSV_READER_H
#define IO_CSV_READER_H

#include "io/table/input.h"

bool kdkio_csv_input_open(struct input *input, FILE *file);

#endif
