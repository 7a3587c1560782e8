/* The layer before libcsv: lines of bounded length, comments, and aligned spaces. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ROW_BYTES = 65536, MAX_TITLE_LINES = 100, READ_AHEAD = 65536 };

#define CSV_SEPARATORS ",;\t| "

struct csv_lines {
    FILE *file;
    const char *name;
    size_t number; /* of the line in text, from 1 */
    size_t length;
    const char *ending;           /* the line break that followed it */
    char text[MAX_ROW_BYTES + 1]; /* without the line break */
    char ahead[READ_AHEAD + 1];
    size_t filled, read; /* bytes of ahead */
    bool ends_in_a_line; /* the file has ended, and with no line break */
    bool repeats;        /* the next line is this one again */
};

/* Call this before the first line. It skips a byte order mark, and gives the start of the file. */
const char *kdkio_csv_preview(struct csv_lines *lines);
/* False at the end of the file, and on a failure. */
bool kdkio_csv_next_line(struct csv_lines *lines);
/* The text of a comment line, or NULL for any other line. */
const char *kdkio_csv_comment(const char *line);
/* Whether the first cell is a spreadsheet's error, such as #N/A, #DIV/0! or #NAME?, and no comment. */
bool kdkio_csv_starts_with_error(const char *text);
bool kdkio_csv_refuse_error(const struct csv_lines *lines);
bool kdkio_csv_is_blank(const char *text);
/* Whether a quoted cell is open at the end of the line, given whether one was at its start. */
bool kdkio_csv_ends_in_quotes(const char *line, bool open);
/* Leaves one space between cells, and drops a comment after the first `cells` of them. Gives the length. */
size_t kdkio_csv_squeeze_spaces(char *line, int cells);
/* For libcsv, so that it trims nothing. */
int kdkio_csv_is_never_space(unsigned char c);

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}
