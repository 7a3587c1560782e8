/* A cell of text as it is written. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Whether a spreadsheet would compute the cell. */
bool kdkio_csv_is_formula(const char *text);
/* Quotes it where it must. `defuse` puts an apostrophe before a formula, which spreadsheets then show as
 * text. */
void kdkio_csv_write_cell(FILE *file, const char *text, bool defuse);
size_t kdkio_csv_cell_size(const char *text, bool defuse);
