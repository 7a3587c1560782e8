#include "cli/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/number.h"
#include "cli/report.h"

char *state_name(char name[STATE_NAME_SIZE], bool numbered, bool velocity, int axis)
{
    if (numbered)
        snprintf(name, STATE_NAME_SIZE, "%c%d", velocity ? 'v' : 'x', axis);
    else
        snprintf(name, STATE_NAME_SIZE, "%s%c", velocity ? "v" : "", 'x' + axis);
    return name;
}

static bool add_column(struct schema *schema, const char *name, int *count)
{
    int column = schema->numbers + schema->texts;
    if (column == MAX_COLUMNS) return fail("there would be more than %d columns, the limit", MAX_COLUMNS);
    schema->names[column] = copy_string(name);
    if (!schema->names[column]) return false;
    ++*count;
    return true;
}

bool schema_add_number(struct schema *schema, const char *name)
{
    return add_column(schema, name, &schema->numbers);
}

bool schema_add_text(struct schema *schema, const char *name)
{
    return add_column(schema, name, &schema->texts);
}

int schema_state_columns(const struct schema *schema)
{
    return schema->dimension * (schema->has_velocity ? 2 : 1);
}

bool schema_start(struct schema *schema, int dimension, bool has_velocity, bool numbered)
{
    schema->dimension = dimension;
    schema->has_velocity = has_velocity;
    schema->numbered = numbered || dimension > 3;
    char name[STATE_NAME_SIZE];
    for (int i = 0; i < schema_state_columns(schema); i++)
        if (!schema_add_number(schema, state_name(name, schema->numbered, i >= dimension, i % dimension)))
            return false;
    return true;
}

int schema_find(const struct schema *schema, const char *name)
{
    int found = NO_COLUMN;
    for (int i = 0; i < schema->numbers + schema->texts; i++) {
        if (strcmp(schema->names[i], name) == 0) return i;
        if (found == NO_COLUMN && strcasecmp(schema->names[i], name) == 0) found = i;
    }
    return found;
}

bool schema_is_series(const struct schema *schema)
{
    return schema_find(schema, SNAPSHOT_COLUMN) != NO_COLUMN &&
           schema_find(schema, BODY_INDEX_COLUMN) != NO_COLUMN;
}

const char *schema_list(const struct schema *schema, int first)
{
    static char list[1024];
    size_t used = 0;
    for (int i = first; i < schema->numbers + schema->texts && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", schema->names[i]);
    return used ? list : "none";
}

void schema_free(struct schema *schema)
{
    for (int i = 0; i < schema->numbers + schema->texts; i++) free(schema->names[i]);
    schema->numbers = schema->texts = 0;
}

const char *skip_cells(const char *text, size_t count)
{
    while (count--) text += strlen(text) + 1;
    return text;
}

const char *cell_of(const struct schema *schema, const char *row, int column)
{
    return skip_cells(row, (size_t)(column - schema->numbers));
}

double rows_number(const struct schema *schema, const struct rows *rows, size_t index, const char *row,
                   int column)
{
    if (column < schema->numbers) return rows->numbers[index * (size_t)schema->numbers + (size_t)column];
    double value;
    return parse_number(cell_of(schema, row, column), &value) ? value : NAN;
}

double rows_time(const struct schema *schema, const struct rows *rows)
{
    int column = schema_find(schema, "t");
    if (!isnan(rows->time) || !schema_is_series(schema) || column == NO_COLUMN) return rows->time;
    return rows_number(schema, rows, 0, rows->text, column);
}

size_t count_cells(const char *text, size_t size)
{
    size_t ends = 0;
    for (size_t i = 0; i < size; i++) ends += text[i] == '\0';
    return ends;
}

bool holds_cells(const char *text, size_t size, size_t count)
{
    return count_cells(text, size) == count && (size == 0 || text[size - 1] == '\0');
}

size_t block_rows(size_t done, size_t total)
{
    return total - done < BLOCK_ROWS ? total - done : BLOCK_ROWS;
}
