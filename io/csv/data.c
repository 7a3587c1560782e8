#include "io/csv/data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/csv/decimal.h"
#include "io/csv/header_writer.h"
#include "io/csv/reader.h"

/* A cell that is no number gives NaN, which is refused only in a column that the force reads. */
static bool take_columns(struct data *data, struct input *input)
{
    const struct schema *schema = &input->schema;
    const int count = schema->texts;
    double *columns[MAX_COLUMNS];
    size_t *lines = kdkio_allocate(input->count, sizeof *lines);
    struct rows rows = {.count = input->count};
    if (!(data->view.lines = lines) || !input->read(input, &rows)) return false;
    for (int i = 0; i < count; i++)
        if (!(columns[i] = kdkio_data_add(data, schema->names[i], schema->units[i], 1, &input->count)))
            return false;
    struct decimal_marks marks = {0};
    char *cell = (char *)rows.text;
    for (size_t row = 0; row < input->count; row++) {
        lines[row] = kdkio_csv_line_of(input, row);
        for (int i = 0; i < count; i++, cell += strlen(cell) + 1) {
            struct decimal_marks noted = marks;
            if (kdkio_read_decimal(cell, lines[row], &noted, &columns[i][row]))
                marks = noted;
            else
                columns[i][row] = NAN;
        }
    }
    return kdkio_check_decimal_marks(&marks, kdkio_csv_separator(input), input->name);
}

bool kdkio_csv_read_data(struct data *data, FILE *file)
{
    struct input *input = kdkio_allocate(1, sizeof *input);
    if (!input) return false;
    input->name = data->view.origin;
    bool read = kdkio_csv_columns_open(input, file) && take_columns(data, input);
    kdkio_input_close(input);
    free(input);
    return read;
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

static bool write_names(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units)
{
    const struct output_header header = {kdkio_has_extension(destination->name, ".ecsv"), false, data->count,
                                         kdkio_allocate(data->count, sizeof *header.columns)};
    for (size_t i = 0; header.columns && i < data->count; i++)
        header.columns[i] = (struct ecsv_column){data->arrays[i].name, units ? units[i] : NULL, "float64"};
    const bool written = header.columns && kdkio_csv_write_header(destination->file, &header);
    free(header.columns);
    return written;
}

bool kdkio_csv_write_data(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units)
{
    size_t axes, rows;
    if (!find_rows(data, &axes, &rows)) return false;
    if (!write_names(destination, data, units)) return false;
    char number[KDK_NUMBER_SIZE];
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0, step = rows; i < data->count; i++) {
            const kdk_array *array = &data->arrays[i];
            size_t index = i < axes ? row / (step /= array->shape[0]) % array->shape[0] : row;
            fputs(kdk_io_format_number(number, array->values[index]), destination->file);
            fputc(i + 1 < data->count ? ',' : '\n', destination->file);
        }
    }
    return !ferror(destination->file) || fail_file("cannot write %s: %m", destination->name);
}
