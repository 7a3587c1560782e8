#include "io/csv/split.h"

#include <csv.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/csv/decimal.h"
#include "io/csv/lines.h"
#include "io/table/schema.h"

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
    SCOPED(free_memory) char *copy = kdkio_copy_string(line);
    if (!copy) return false;
    size_t length = separator == ' ' ? kdkio_csv_squeeze_spaces(copy, MAX_COLUMNS) : strlen(copy);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, copy, length, keep_cell, NULL, cells);
    csv_fini(&parser, keep_cell, NULL, cells);
    csv_free(&parser);
    free((void *)cells->at);
    if (!(cells->at = kdkio_allocate((size_t)cells->count, sizeof *cells->at))) cells->count = 0;
    for (int i = 0; i < cells->count; i++)
        cells->at[i] = i ? strchr(cells->at[i - 1], '\0') + 1 : cells->text.bytes;
    return !kdkio_has_failed();
}

void kdkio_csv_free_cells(struct cells *cells)
{
    free((void *)cells->at);
    kdkio_buffer_free(&cells->text);
    *cells = (struct cells){0};
}

bool kdkio_csv_is_number(char *cell)
{
    return kdkio_read_decimal(cell, 0, &(struct decimal_marks){0}, &(double){0});
}

int kdkio_csv_count_numbers(const struct cells *cells)
{
    int numbers = 0;
    for (int i = 0; i < cells->count; i++) numbers += kdkio_csv_is_number(cells->at[i]);
    return numbers;
}

int kdkio_csv_count_filled(const struct cells *cells)
{
    int count = cells->count;
    while (count && !*cells->at[count - 1]) count--;
    return count;
}

int kdkio_csv_find_cell(const struct cells *cells, const char *name)
{
    for (int i = 0; i < cells->count; i++)
        if (kdkio_same_name(cells->at[i], name)) return i;
    return NO_COLUMN;
}
