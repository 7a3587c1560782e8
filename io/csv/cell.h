/* A cell of text as it is written. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* `defuse` puts an apostrophe before a formula, which spreadsheets then show as text. Text that looks defused
 * gets one in any case, so that a reader can always take one off. */
bool kdkio_csv_needs_apostrophe(const char *text, bool defuse);
bool kdkio_csv_is_defused(const char *text);
/* Both quote it where they must. The first adds no apostrophe. */
void kdkio_csv_quote(FILE *file, const char *text);
void kdkio_csv_write_cell(FILE *file, const char *text, bool defuse);
size_t kdkio_csv_cell_size(const char *text, bool defuse);
