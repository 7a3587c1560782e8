#include "io/csv/split.h"

#include <stdlib.h>
#include <string.h>

#include <csv.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/csv/lines.h"
#include "io/table/rows.h"

static void keep_cell(void *bytes, size_t size, void *context)
{
    struct cells *cells = context;
    if (kdkio_buffer_append(&cells->text, bytes, size) && kdkio_buffer_append_string(&cells->text, ""))
        cells->count++;
}

bool kdkio_csv_split(const char *line, char separator, struct cells *cells)
{
    cells->count = 0;
    cells->text.size = 0;
    char *copy = kdkio_copy_string(line);
    if (!copy) return false;
    size_t length = separator == ' ' ? kdkio_csv_squeeze_spaces(copy, MAX_COLUMNS) : strlen(copy);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, copy, length, keep_cell, NULL, cells);
    csv_fini(&parser, keep_cell, NULL, cells);
    csv_free(&parser);
    free(copy);
    return !kdkio_has_failed();
}

const char *kdkio_csv_cell_at(const struct cells *cells, int index)
{
    return kdkio_skip_cells(cells->text.bytes, (size_t)index);
}

bool kdkio_csv_is_number(const char *cell)
{
    char copy[2 * KDK_NUMBER_SIZE];
    snprintf(copy, sizeof copy, "%s", cell);
    char *comma = strchr(copy, ',');
    if (comma) *comma = '.';
    double value;
    return kdkio_parse_number(copy, &value);
}

int kdkio_csv_count_numbers(const struct cells *cells)
{
    int numbers = 0;
    const char *cell = cells->text.bytes;
    for (int i = 0; i < cells->count; i++, cell = kdkio_skip_cells(cell, 1))
        numbers += kdkio_csv_is_number(cell);
    return numbers;
}

int kdkio_csv_count_filled(const struct cells *cells)
{
    int count = 0;
    const char *cell = cells->text.bytes;
    for (int i = 0; i < cells->count; i++, cell = kdkio_skip_cells(cell, 1))
        if (*cell) count = i + 1;
    return count;
}

int kdkio_csv_find_cell(const struct cells *cells, const char *name)
{
    const char *cell = cells->text.bytes;
    for (int i = 0; i < cells->count; i++, cell = kdkio_skip_cells(cell, 1))
        if (kdkio_same_name(cell, name)) return i;
    return NO_COLUMN;
}
