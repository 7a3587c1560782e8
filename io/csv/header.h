/* Finds the header among titles and comments, and with it the separator. */
#pragma once

#include "io/base/warnings.h"
#include "io/csv/labels.h"
#include "io/csv/lines.h"

/* Starts zeroed. Free it even after a failure. */
struct csv_header {
    struct cells names, units;
    size_t line;    /* 0 if the names are not the file's */
    char separator; /* ' ' for aligned spaces */
    bool padded;    /* blanks follow the separators, so they belong to no cell */
};

/* These leave the first row in lines. The header of bodies is the line that names most of the state, and that
 * of a force's table the nearest line of words that fits the first row of numbers. */
bool kdkio_csv_find_body_header(struct csv_lines *lines, unsigned rules, struct csv_header *header);
bool kdkio_csv_find_table_header(struct csv_lines *lines, struct csv_header *header);
/* For names that stand on no line above the rows. The second skips any titles, and takes the separator from
 * the first row. */
__attribute__((nonnull)) bool kdkio_csv_parse_header(const char *file, const char *names, unsigned rules,
                                                     struct csv_header *header);
bool kdkio_csv_find_first_row(struct csv_lines *lines, int state_columns, struct csv_header *header,
                              struct warnings *warnings);
void kdkio_csv_free_header(struct csv_header *header);

/* The names of orbital elements, in a line that has no state and too many of them to be a title. */
int kdkio_csv_count_elements(const struct cells *cells);
/* Counts the positions or the velocities, and raises *axes to the number that they imply. */
int kdkio_csv_count_axes(const struct cells *cells, bool velocity, int *axes);
