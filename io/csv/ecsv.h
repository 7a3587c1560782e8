/* The metadata of astropy's ECSV (APE 6): YAML in the comments above an ordinary header. */
#pragma once

#include <jansson.h>

#include "io/csv/lines.h"

/* Takes the metadata off the start of the lines, if they have any. Gives a list with each column's [name,
 * unit or "", datatype], for the caller to free; it is empty for plain CSV, and NULL on failure. */
json_t *kdkio_ecsv_read_columns(struct csv_lines *lines);

struct ecsv_column {
    const char *name, *unit, *datatype; /* the unit may be NULL */
};

/* For cells that commas separate. */
bool kdkio_ecsv_write_metadata(FILE *file, const struct ecsv_column *columns, size_t count);
