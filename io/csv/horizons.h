/* Tables of vectors from JPL's Horizons, in its plain layouts or its CSV. Several may follow each other. */
#pragma once

#include "io/csv/lines.h"

/* Takes the start of a file. */
bool kdkio_is_horizons(const char *start);
/* Writes CSV with units in its header, and with each row on the line where its record ends. The last is as in
 * struct input. */
bool kdkio_horizons_translate(struct csv_lines *lines, FILE *csv, const char **unclear_start);
