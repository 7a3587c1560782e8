/* Lines that may be a header, cut into cells. */
#pragma once

#include "io/base/buffer.h"

/* One line, split into trimmed cells, which follow each other in the text. Starts zeroed. */
struct cells {
    int count;
    char **at;
    struct buffer text;
};

bool kdkio_csv_split(const char *line, char separator, struct cells *cells);
void kdkio_csv_free_cells(struct cells *cells);
/* Up to the last that is not empty. */
int kdkio_csv_count_filled(const struct cells *cells);
int kdkio_csv_count_numbers(const struct cells *cells);
/* With either decimal mark. */
bool kdkio_csv_is_number(char *cell);
/* In any letter case; or NO_COLUMN. */
int kdkio_csv_find_cell(const struct cells *cells, const char *name);
