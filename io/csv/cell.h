/* A cell of text as it is written. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Which text gets an apostrophe before it. A spreadsheet shows a formula that has one as text. In CSV, text
 * that looks so defused gets another, so that a reader can always take one off. */
enum { MARK_FORMULAS = 1, MARK_DEFUSED = 2 };

bool kdkio_csv_needs_apostrophe(const char *text, unsigned marks);
bool kdkio_csv_is_defused(const char *text);
/* Quotes it where it must. */
void kdkio_csv_write_cell(FILE *file, const char *text, unsigned marks);
size_t kdkio_csv_cell_size(const char *text, unsigned marks);
