#include "io/table/rows.h"

#include <math.h>
#include <string.h>

#include "io/base/number.h"

const char *kdkio_skip_cells(const char *text, size_t count)
{
    while (count--) text += strlen(text) + 1;
    return text;
}

const char *kdkio_cell_of(const struct schema *schema, const char *row, int column)
{
    return kdkio_skip_cells(row, (size_t)(column - schema->numbers));
}

double kdkio_rows_number(const struct schema *schema, const struct rows *rows, size_t index, const char *row,
                         int column)
{
    if (column < schema->numbers) return rows->numbers[index * (size_t)schema->numbers + (size_t)column];
    double value;
    return kdkio_parse_number(kdkio_cell_of(schema, row, column), &value) ? value : NAN;
}

double kdkio_rows_time(const struct schema *schema, const struct rows *rows)
{
    int column = kdkio_schema_find(schema, "t");
    if (!isnan(rows->time) || !kdkio_schema_is_series(schema) || column == NO_COLUMN) return rows->time;
    return kdkio_rows_number(schema, rows, 0, rows->text, column);
}

bool kdkio_holds_cells(const char *text, size_t size, size_t count)
{
    size_t ends = 0;
    for (size_t i = 0; i < size; i++) ends += text[i] == '\0';
    return ends == count && (size == 0 || text[size - 1] == '\0');
}

size_t kdkio_block_rows(size_t done, size_t total)
{
    return total - done < BLOCK_ROWS ? total - done : BLOCK_ROWS;
}
