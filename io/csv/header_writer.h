/* What is written above the rows: the names, and for ECSV each column's unit and type. */
#ifndef IO_CSV_HEADER_WRITER_H
#define IO_CSV_HEADER_WRITER_H

#include "io/csv/ecsv.h"

struct output_header {
    bool is_ecsv, defuses;
    size_t count;
    struct ecsv_column *columns; /* in plain CSV, a unit follows its name in brackets */
};

bool kdkio_csv_write_header(FILE *file, const struct output_header *header);

#endif
