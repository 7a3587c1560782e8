#include "io/csv/writer.h"

#include <math.h>

#include "io/base/digits.h"
#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/csv/cell.h"
#include "io/csv/ecsv.h"
#include "io/csv/reader.h"

/* With its comma: the widest number, as in -1.2345678901234567e-308, and the narrowest. */
enum { MOST_NUMBER_BYTES = 25, FEWEST_NUMBER_BYTES = 2 };
/* A name of quotes alone, each doubled, with the quotes around it and its comma. */
enum { MOST_LABEL_BYTES = 2 * LONGEST_LABEL + 3 };

struct csv_writer {
    const struct contents *contents;
    FILE *file;
    const char *name;
    unsigned marks;
    double day;
    bool has_date[MAX_COLUMNS];
};

enum { DATE_NAME_SIZE = 128 };

/* In a run with dates, t is followed by `date`, and closest_t by `closest_date`, unless the user has one. */
static bool name_date(const struct contents *contents, int column, char name[DATE_NAME_SIZE])
{
    const struct schema *schema = contents->schema;
    if (!contents->options->dates || column >= schema->numbers || schema->kinds[column] != TIME_NUMBER)
        return false;
    const char *time = schema->names[column];
    const int stem = (int)strlen(time) - 1;
    return time[stem] == 't' && (!stem || time[stem - 1] == '_') &&
           snprintf(name, DATE_NAME_SIZE, "%.*sdate", stem, time) < DATE_NAME_SIZE &&
           kdkio_schema_find(schema, name) == NO_COLUMN;
}

/* In plain CSV, a unit follows its name in brackets. The columns' names are of no use afterwards. */
static bool write_names(FILE *file, bool is_ecsv, unsigned marks, struct ecsv_column *columns, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(columns[i].name) + (columns[i].unit ? strlen(columns[i].unit) : 0) + sizeof "' ()";
    SCOPED(free_memory) char *labels = kdkio_allocate(size, 1);
    if (!labels) return false;
    char *end = labels;
    for (struct ecsv_column *column = columns; column < columns + count; column++, end++) {
        const char *name = column->name;
        column->name = end;
        end += sprintf(end, "%s%s", kdkio_csv_needs_apostrophe(name, marks) ? "'" : "", name);
        if (column->unit && !is_ecsv) end += sprintf(end, " (%s)", column->unit);
    }
    if (is_ecsv && !kdkio_ecsv_write_metadata(file, columns, count)) return false;
    for (size_t i = 0; i < count; i++) {
        kdkio_csv_write_cell(file, columns[i].name, 0);
        fputc(i + 1 < count ? ',' : '\n', file);
    }
    return true;
}

/* ECSV is for astropy, which would keep the apostrophe. */
static unsigned marks_of(const struct options *options)
{
    const bool is_ecsv = kdkio_has_extension(options->output, ".ecsv"),
               is_given = json_object_get(options->description, "defuse_formulas");
    return ((is_given ? options->defuse_formulas : !is_ecsv) ? MARK_FORMULAS : 0) |
           (is_ecsv ? 0 : MARK_DEFUSED);
}

static int leading_columns(const struct contents *contents)
{
    return options_want_snapshots(contents->options) ? 2 : 0;
}

/* The column that is written in a place. A section's rows start with body_index and t. */
static int column_in(const struct contents *contents, int place)
{
    if (!contents->is_section) return place;
    int body = contents->schema->numbers - 1;
    while (contents->schema->kinds[body] != COUNT_NUMBER) body--;
    return place < 2 ? body + place : place < body + 2 ? place - 2 : place;
}

static const char *datatype_of(const struct contents *contents, int column)
{
    static const char *const types[] = {
        [KDK_COLUMN_INTEGER] = "int64", [KDK_COLUMN_REAL] = "float64", [KDK_COLUMN_TEXT] = "string"};
    const struct schema *schema = contents->schema;
    if (schema->datatypes[column]) return schema->datatypes[column];
    if (column >= schema->numbers)
        return types[kdkio_narrowest_masked_type(contents->stats[column - schema->numbers],
                                                 schema->units[column])];
    switch (schema->kinds[column]) {
    case LANE_NUMBER: return contents->options->precision == KDK_FLOAT32 ? "float32" : "float64";
    case TIME_NUMBER: return "float64";
    case COUNT_NUMBER: return "int64";
    default: return "string";
    }
}

static bool write_header(FILE *file, const struct contents *contents)
{
    const struct schema *schema = contents->schema;
    const struct options *options = contents->options;
    struct ecsv_column columns[2 * MAX_COLUMNS + 2] = {{SNAPSHOT_COLUMN, NULL, "int64"},
                                                       {BODY_INDEX_COLUMN, NULL, "int64"}};
    SCOPED(free_memory) char(*dates)[DATE_NAME_SIZE] = kdkio_allocate(MAX_COLUMNS, sizeof *dates);
    if (!dates) return false;
    const bool is_ecsv = kdkio_has_extension(options->output, ".ecsv");
    size_t count = (size_t)leading_columns(contents);
    for (int place = 0; place < schema->numbers + schema->texts; place++) {
        const int column = column_in(contents, place);
        columns[count++] =
            (struct ecsv_column){schema->names[column], schema->units[column], datatype_of(contents, column)};
        if (name_date(contents, column, dates[column]))
            columns[count++] = (struct ecsv_column){dates[column], NULL, "string"};
    }
    return write_names(file, is_ecsv, marks_of(options), columns, count);
}

/* Gives the end of the text. */
static char *spell_number(char *text, const struct contents *contents, int column, double value)
{
    enum number_kind kind = contents->schema->kinds[column];
    if (kind == STATUS_NUMBER) return stpcpy(text, kdk_body_status_name((kdk_body_status)value));
    if (kind == TIME_NUMBER || isnan(value)) return strchr(kdk_io_format_number(text, value), '\0');
    return kdkio_write_digits(text, value,
                              kind == LANE_NUMBER && contents->options->precision == KDK_FLOAT32 ? 9 : 17);
}

/* Adds a row's numbers to a line that has got as far as `end`, and writes it. */
static void write_numbers(const struct csv_writer *writer, const double *numbers, char *line, char *end)
{
    const struct contents *contents = writer->contents;
    FILE *file = writer->file;
    const struct schema *schema = contents->schema;
    for (int place = 0; place < schema->numbers; place++) {
        const int column = column_in(contents, place);
        if (schema->kinds[column] == NAMED_NUMBER) {
            fwrite(line, 1, (size_t)(end - line), file);
            end = line;
            kdkio_csv_write_cell(file, kdkio_schema_label(schema, column, numbers[column]), writer->marks);
        } else {
            end = spell_number(end, contents, column, numbers[column]);
        }
        *end++ = ',';
        if (!writer->has_date[column]) continue;
        end = strchr(kdk_io_format_date(end, numbers[column] / writer->day), '\0');
        *end++ = ',';
    }
    fwrite(line, 1, (size_t)(end - line - 1), file);
}

static bool write_rows(void *context, const struct rows *rows)
{
    const struct csv_writer *writer = context;
    const struct contents *contents = writer->contents;
    FILE *file = writer->file;
    if (rows->frame == 0 && rows->first == 0 && !write_header(file, contents)) return false;
    flockfile(file);
    const char *cell = rows->text;
    for (size_t i = 0; i < rows->count; i++) {
        char line[(2 * MAX_COLUMNS + 2) * KDK_NUMBER_SIZE], *end = line;
        for (int column = 0; column < leading_columns(contents); column++) {
            end = kdkio_write_digits(end, (double)(column ? rows->first + i : rows->frame), 17);
            *end++ = ',';
        }
        write_numbers(writer, rows->numbers + i * (size_t)contents->schema->numbers, line, end);
        for (int column = 0; column < contents->schema->texts; column++, cell = kdkio_skip_cells(cell, 1)) {
            putc_unlocked(',', file);
            kdkio_csv_write_cell(file, cell, writer->marks);
        }
        putc_unlocked('\n', file);
    }
    funlockfile(file);
    return !ferror(file) || fail_errno("cannot write %s", writer->name);
}

static void *create(const kdk_atomic_file *destination, const struct contents *contents)
{
    struct csv_writer *writer = kdkio_allocate(1, sizeof *writer);
    if (!writer) return NULL;
    *writer = (struct csv_writer){contents, destination ? destination->file : stdout,
                                  destination ? destination->name : "to standard output",
                                  marks_of(contents->options), .day = options_day(contents->options)};
    for (int i = 0; i < contents->schema->numbers; i++)
        writer->has_date[i] = name_date(contents, i, (char[DATE_NAME_SIZE]){0});
    return writer;
}

static bool finish(void *context)
{
    struct csv_writer *writer = context;
    bool flushed = fflush(writer->file) == 0 || fail_errno("cannot write %s", writer->name);
    free(writer);
    return flushed;
}

/* The reader itself checks the header, above a row of zeros: its limits, and names that pass for the state's.
 */
static bool check_header(const struct contents *contents)
{
    const struct schema *schema = contents->schema;
    SCOPED(free_memory) char *text = NULL;
    size_t size = 0;
    FILE *file = kdkio_allocated(open_memstream(&text, &size));
    if (!file) return false;
    write_header(file, contents);
    for (int i = 0; i < leading_columns(contents) + schema->numbers + schema->texts; i++)
        fputs(i ? ",0" : "0", file);
    for (int i = 0; i < schema->numbers; i++)
        if (name_date(contents, i, (char[DATE_NAME_SIZE]){0})) fputs(",0", file);
    SCOPED(close_stream) FILE *again = kdkio_allocated(fclose(file) == 0 ? fmemopen(text, size, "r") : NULL);
    const struct options reading = {.is_first_order = !schema->has_velocity};
    SCOPED(kdkio_input_close)
    struct input trial = {
        .options = &reading,
        .name = "the output could not be read back, so write .h5 or mend the columns: its header"};
    if (!kdkio_has_failed() && kdkio_csv_input_open(&trial, again) &&
        trial.schema.numbers != kdkio_schema_state_columns(schema))
        fail("%s has a column whose name would pass for a position's or a velocity's", trial.name);
    return !kdkio_has_failed();
}

static bool check(const struct contents *contents, const char *text, size_t rows)
{
    const struct schema *schema = contents->schema;
    const unsigned marks = marks_of(contents->options);
    size_t numbers_size = (size_t)leading_columns(contents) * MOST_NUMBER_BYTES;
    for (int i = 0; i < schema->numbers; i++)
        numbers_size += schema->kinds[i] == NAMED_NUMBER
                            ? MOST_LABEL_BYTES
                            : MOST_NUMBER_BYTES * (1 + name_date(contents, i, (char[DATE_NAME_SIZE]){0}));
    for (size_t row = 0; row < rows && schema->texts; row++) {
        size_t size = numbers_size;
        for (int i = 0; i < schema->texts; i++, text = kdkio_skip_cells(text, 1))
            size += kdkio_csv_cell_size(text, marks) + 1;
        if (size > MAX_ROW_BYTES)
            return fail(
                "a row of the output could take %zu bytes, past the limit of %d, and would not be read "
                "back; write .h5, or shorten the text",
                size, MAX_ROW_BYTES);
    }
    return check_header(contents);
}

static size_t least_row_size(const struct contents *contents)
{
    const struct schema *schema = contents->schema;
    size_t numbers = (size_t)leading_columns(contents) + (size_t)schema->numbers;
    return numbers * FEWEST_NUMBER_BYTES + (size_t)schema->texts;
}

/* The first arrays are the axes of the others, unless all are columns. */
static bool find_rows(const kdk_data *data, size_t *axes, size_t *rows)
{
    const kdk_array *last = &data->arrays[data->count - 1];
    *axes = last->rank > 1 ? last->rank : 0;
    *rows = kdkio_array_size(last);
    for (size_t i = 0; i < data->count; i++) {
        const kdk_array *array = &data->arrays[i];
        if (i < *axes ? array->rank != 1 || array->shape[0] != last->shape[i]
                      : array->rank != last->rank ||
                            memcmp(array->shape, last->shape, last->rank * sizeof *last->shape) != 0)
            return fail("%s cannot be written as CSV: the shape of %s does not fit that of %s; put the axes "
                        "first, or use .h5",
                        data->origin, array->name, last->name);
    }
    return (double)*rows * (double)data->count <= MAX_TABLE_CELLS ||
           fail("%s would have more than %d cells as CSV, which is the limit; use .h5", data->origin,
                MAX_TABLE_CELLS);
}

static bool write_data(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units)
{
    size_t axes, rows;
    SCOPED(free_memory) struct ecsv_column *columns = kdkio_allocate(data->count, sizeof *columns);
    if (!columns || !find_rows(data, &axes, &rows)) return false;
    for (size_t i = 0; i < data->count; i++)
        columns[i] = (struct ecsv_column){data->arrays[i].name, units ? units[i] : NULL, "float64"};
    const bool is_ecsv = kdkio_has_extension(destination->name, ".ecsv");
    if (!write_names(destination->file, is_ecsv, is_ecsv ? 0 : MARK_FORMULAS | MARK_DEFUSED, columns,
                     data->count))
        return false;
    char number[KDK_NUMBER_SIZE];
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0, step = rows; i < data->count; i++) {
            const kdk_array *array = &data->arrays[i];
            size_t index = i < axes ? row / (step /= array->shape[0]) % array->shape[0] : row;
            fputs(kdk_io_format_number(number, array->values[index]), destination->file);
            fputc(i + 1 < data->count ? ',' : '\n', destination->file);
        }
    }
    return !ferror(destination->file) || fail_errno("cannot write %s", destination->name);
}

const struct format kdkio_csv_format = {kdkio_csv_input_open, check,  least_row_size,      false,     create,
                                        write_rows,           finish, kdkio_csv_read_data, write_data};
const struct format kdkio_ecsv_format = {kdkio_csv_input_open, check,  least_row_size,      true,      create,
                                         write_rows,           finish, kdkio_csv_read_data, write_data};
