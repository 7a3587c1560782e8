#include "io/csv/names.h"

#include <stdlib.h>

#include "io/base/failure.h"

/* The latest lines, each at its number modulo their count. */
struct preamble {
    char *lines[MAX_TITLE_LINES];
    struct cells row;
};

static int count_numbers(const struct cells *cells)
{
    int numbers = 0;
    for (int i = 0; i < cells->count; i++) numbers += kdkio_csv_is_number(kdkio_csv_cell_at(cells, i));
    return numbers;
}

static int count_filled(const struct cells *cells)
{
    int count = cells->count;
    while (count && !*kdkio_csv_cell_at(cells, count - 1)) count--;
    return count;
}

/* Gives the number of the nearest line that could name the row's cells, or 0. */
static size_t look_back(const struct preamble *seen, size_t below, bool commented, struct cells *names,
                        bool *padded)
{
    for (size_t line = below - 1; line && below - line <= MAX_TITLE_LINES; line--) {
        const char *text = seen->lines[line % MAX_TITLE_LINES], *comment = kdkio_csv_comment(text);
        if ((comment != NULL) != commented) continue;
        if (comment) text = comment;
        if (!kdkio_csv_split(text, seen->row.separator, names)) return 0;
        *padded = kdkio_csv_is_padded(text, seen->row.separator);
        if (count_filled(&seen->row) <= count_filled(names) && count_filled(names) <= seen->row.count &&
            !count_numbers(names))
            return line;
    }
    return 0;
}

static bool search(struct csv_lines *lines, struct preamble *seen, struct cells *names, size_t *line,
                   bool *padded)
{
    for (int titles = 0; titles <= MAX_TITLE_LINES && kdkio_csv_next_line(lines);) {
        const bool is_text = !kdkio_csv_comment(lines->text) && !kdkio_csv_is_blank(lines->text);
        bool is_row = false;
        for (const char *separator = CSV_SEPARATORS; is_text && *separator; separator++) {
            if (!kdkio_csv_split(lines->text, *separator, &seen->row)) return false;
            const int numbers = count_numbers(&seen->row);
            if (seen->row.count < 2 || 2 * numbers < seen->row.count) continue;
            if ((*line = look_back(seen, lines->number, false, names, padded)) ||
                (*line = look_back(seen, lines->number, true, names, padded)))
                return true;
            is_row |= numbers == count_filled(&seen->row);
        }
        if (is_row)
            return fail("%s, line %zu: no header above has a name for each of these numbers, such as t,x,y,z",
                        lines->name, lines->number);
        char **place = &seen->lines[lines->number % MAX_TITLE_LINES];
        free(*place);
        if (!(*place = kdkio_copy_string(lines->text))) return false;
        titles += is_text;
    }
    return fail("%s has no table: a header such as t,x,y,z, and rows of numbers below it", lines->name);
}

bool kdkio_csv_find_names(struct csv_lines *lines, struct cells *names, size_t *line, bool *padded)
{
    struct preamble seen = {0};
    const bool found = search(lines, &seen, names, line, padded);
    for (int i = 0; i < MAX_TITLE_LINES; i++) free(seen.lines[i]);
    kdkio_buffer_free(&seen.row.text);
    return found;
}
