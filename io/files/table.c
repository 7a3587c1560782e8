#include "io/files/table.h"

#include "io/base/failure.h"
#include "io/description/description.h"
#include "io/files/formats.h"
#include "io/table/column_types.h"
#include "io/table/continuation.h"

struct kdk_table {
    kdk_table_info info;
    const struct schema *schema;
    const struct rows *block; /* of a job's frames, whose input stays closed and holds only their periods */
    struct input input;
    char *path;
    json_t *description;
    struct options options;
};

static void describe(kdk_table *table, const struct schema *schema, size_t bodies, size_t frames)
{
    table->schema = schema;
    table->info = (kdk_table_info){bodies,
                                   frames,
                                   schema->dimension,
                                   schema->has_velocity,
                                   schema->numbers,
                                   schema->numbers + schema->texts,
                                   (const char *const *)schema->names,
                                   table->input.periods,
                                   (const char *const *)schema->units};
}

kdk_table *kdkio_table_of_blocks(const struct contents *contents, size_t frames)
{
    kdk_table *table = kdkio_allocate(1, sizeof *table);
    if (!table) return NULL;
    describe(table, contents->schema, contents->bodies, frames);
    for (int axis = 0; axis < contents->schema->dimension; axis++)
        table->input.periods[axis] = options_period(contents->options, axis);
    return table;
}

void kdkio_table_show(kdk_table *table, const struct rows *block)
{
    table->block = block;
}

kdk_status kdk_table_open(kdk_table **table, const char *path, const char *description, unsigned flags)
{
    kdk_table *made = given(table && path) ? *table = kdkio_allocate(1, sizeof *made) : NULL;
    if (made && (made->path = kdkio_copy_string(path)) &&
        (made->description = kdkio_description_parse(description)) &&
        kdkio_description_read(made->description, &made->options) &&
        kdkio_input_open(&made->input, made->path, &made->options, flags & KDK_ALL_FRAMES)) {
        describe(made, &made->input.schema, made->input.count, made->input.frames);
    } else if (made) {
        kdk_table_close(made);
        *table = NULL;
    }
    return kdkio_conclude();
}

void kdk_table_close(kdk_table *table)
{
    if (!table) return;
    kdkio_input_close(&table->input);
    json_decref(table->description);
    free(table->path);
    free(table);
}

const kdk_table_info *kdk_table_describe(const kdk_table *table)
{
    return table ? &table->info : NULL;
}

const char *kdk_table_warning(const kdk_table *table, size_t index)
{
    return table ? kdkio_warning_at(&table->input.warnings, index) : NULL;
}

int kdk_table_find(const kdk_table *table, const char *name)
{
    return table && name ? kdkio_schema_find(table->schema, name) : NO_COLUMN;
}

static bool check_range(const kdk_table *table, size_t frame, size_t first, size_t count)
{
    const kdk_table_info *info = &table->info;
    return (frame < info->frames && first <= info->bodies && count <= info->bodies - first) ||
           fail_usage("%zu bodies from %zu on in frame %zu are past the table's %zu bodies in %zu frames",
                      count, first, frame, info->bodies, info->frames);
}

static bool read_rows(kdk_table *table, struct rows *rows)
{
    if (table->input.reader) return table->input.read(&table->input, rows);
    const struct rows *block = table->block;
    if (!block || rows->frame != block->frame || rows->first < block->first ||
        rows->first + rows->count > block->first + block->count)
        return fail_usage("of a job's frames, only the rows that are being handed over can be read");
    size_t skipped = rows->first - block->first;
    rows->time = block->time;
    rows->numbers = block->numbers + skipped * (size_t)table->schema->numbers;
    rows->text = kdkio_skip_cells(block->text, skipped * (size_t)table->schema->texts);
    return true;
}

kdk_status kdk_table_numbers(kdk_table *table, size_t frame, size_t first, size_t count, size_t width,
                             const int *columns, double *values)
{
    if (!given(table && columns && values) || !check_range(table, frame, first, count))
        return kdkio_conclude();
    for (size_t k = 0; k < width; k++)
        if (columns[k] < 0 || columns[k] >= table->info.columns)
            fail_usage("the table has no column %d", columns[k]);
    const struct schema *schema = table->schema;
    struct rows rows = {.frame = frame, .first = first};
    for (; !kdkio_has_failed() && (rows.count = kdkio_block_rows(rows.first, first + count)) &&
           read_rows(table, &rows);
         rows.first += rows.count) {
        const char *row = rows.text;
        for (size_t i = 0; i < rows.count; i++, row = kdkio_skip_cells(row, (size_t)schema->texts))
            for (size_t k = 0; k < width; k++)
                *values++ = kdkio_rows_number(schema, &rows, i, row, columns[k]);
    }
    return kdkio_conclude();
}

kdk_status kdk_table_text(kdk_table *table, size_t frame, size_t first, size_t count, const char **cells,
                          size_t *size)
{
    struct rows rows = {.frame = frame, .first = first, .count = count, .text = ""};
    if (given(table && cells && size) && check_range(table, frame, first, count) &&
        (!count || !table->schema->texts || read_rows(table, &rows))) {
        *cells = rows.text;
        *size = (size_t)(kdkio_skip_cells(rows.text, count * (size_t)table->schema->texts) - rows.text);
    }
    return kdkio_conclude();
}

const char *kdk_table_label(const kdk_table *table, int column, double value)
{
    return table && column >= 0 && column < table->info.numbers && fabs(value) <= LARGEST_COUNT
               ? kdkio_schema_label(table->schema, column, value)
               : NULL;
}

kdk_status kdk_table_time(kdk_table *table, size_t frame, double *time)
{
    if (!given(table && time) || !check_range(table, frame, 0, 0)) return kdkio_conclude();
    struct rows rows = {.frame = frame, .first = table->block ? table->block->first : 0, .count = 1};
    if (!read_rows(table, &rows)) return kdkio_conclude();
    *time = kdkio_rows_time(table->schema, &rows);
    if (isnan(*time) && table->input.reader && table->info.frames == 1 &&
        kdkio_recognize_output(&table->input) && kdkio_find_computed(table->schema, "t") != NO_COLUMN)
        *time = table->input.time;
    return kdkio_conclude();
}

kdk_status kdk_table_types(kdk_table *table, kdk_column_type *types)
{
    if (!given(table && types)) return kdkio_conclude();
    const struct schema *schema = table->schema;
    struct column_stats stats[MAX_COLUMNS] = {0};
    for (size_t frame = 0; schema->texts && frame < table->info.frames; frame++)
        for (struct rows rows = {.frame = frame};
             (rows.count = kdkio_block_rows(rows.first, table->info.bodies)); rows.first += rows.count) {
            if (!read_rows(table, &rows)) return kdkio_conclude();
            kdkio_scan_cells(rows.text, rows.count, schema->texts, stats);
        }
    for (int i = 0; i < schema->numbers; i++) *types++ = KDK_COLUMN_REAL;
    for (int i = 0; i < schema->texts; i++)
        *types++ = kdkio_narrowest_type(stats[i], schema->datatypes[schema->numbers + i]);
    return kdkio_conclude();
}

const char *kdk_table_datatype(const kdk_table *table, int column)
{
    return table->schema->datatypes[column];
}
