/* Lines that may be a header, cut into cells. */
#ifndef IO_CSV_SPLIT_H
#define IO_CSV_SPLIT_H

#include "io/base/buffer.h"

/* One line, split into trimmed cells. */
struct cells {
    int count;
    struct buffer text;
};

bool kdkio_csv_split(const char *line, char separator, struct cells *cells);
const char *kdkio_csv_cell_at(const struct cells *cells, int index);
/* Up to the last that is not empty. */
int kdkio_csv_count_filled(const struct cells *cells);
int kdkio_csv_count_numbers(const struct cells *cells);
/* With either decimal mark. */
bool kdkio_csv_is_number(const char *cell);
/* In any letter case; or NO_COLUMN. */
int kdkio_csv_find_cell(const struct cells *cells, const char *name);

#endif
