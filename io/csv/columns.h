/* Which cell of a row goes into which column, from all that stands above the first row. */
#pragma once

#include "io/csv/header.h"
#include "io/csv/lammps.h"
#include "io/table/input.h"

struct csv_columns {
    struct csv_header header;
    char place[32]; /* of the header, for messages */
    int cells;      /* up to the last one that has a name */
    bool is_dump;   /* of LAMMPS */
    bool is_ecsv;
    struct dump dump;
    int column_of_cell[MAX_COLUMNS];
    int cell_of_column[MAX_COLUMNS]; /* NO_COLUMN for the state, in a file that has only elements */
};

/* Fills in the input's schema too, and leaves the first row in lines. A force's table has only text columns.
 */
bool kdkio_csv_read_columns(struct csv_lines *lines, bool is_table, struct csv_columns *columns,
                            struct input *input);
/* Fails if the comment in lines could as well be a body whose name starts with #. */
bool kdkio_csv_check_comment(const struct csv_lines *lines, const struct csv_columns *columns,
                             const struct schema *schema);
