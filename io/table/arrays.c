#include "io/table/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"

struct arrays {
    const double *vectors[2];
    struct {
        const double *values;
        const char *const *cells;
    } columns[MAX_COLUMNS];
    struct buffer numbers, text;
};

static bool append_cells(struct arrays *arrays, int columns, size_t body)
{
    for (int i = 0; i < columns; i++) {
        char number[KDK_NUMBER_SIZE];
        const double *values = arrays->columns[i].values;
        const char *cell =
            values ? kdk_io_format_number(number, values[body]) : arrays->columns[i].cells[body];
        if (!kdkio_buffer_append_string(&arrays->text, cell ? cell : "")) return false;
    }
    return true;
}

static bool read_rows(struct input *input, struct rows *rows)
{
    struct arrays *arrays = input->reader;
    size_t axes = (size_t)input->schema.dimension;
    arrays->numbers.size = arrays->text.size = 0;
    for (size_t body = rows->first; body < rows->first + rows->count; body++) {
        for (int k = 0; k <= input->schema.has_velocity; k++)
            if (!kdkio_buffer_append(&arrays->numbers, arrays->vectors[k] + body * axes,
                                     axes * sizeof(double)))
                return false;
        if (!append_cells(arrays, input->schema.texts, body)) return false;
    }
    rows->time = NAN;
    rows->numbers = (const double *)arrays->numbers.bytes;
    rows->text = arrays->text.size ? arrays->text.bytes : "";
    return true;
}

static void close_reader(void *context)
{
    struct arrays *arrays = context;
    kdkio_buffer_free(&arrays->numbers);
    kdkio_buffer_free(&arrays->text);
    free(arrays);
}

bool kdkio_arrays_open(struct input *input, size_t count, int dimension, bool numbered, const double *x,
                       const double *v)
{
    if (dimension < 1 || dimension > KDK_MAX_DIMENSION)
        return fail_usage("bodies have 1 to %d axes, not %d", KDK_MAX_DIMENSION, dimension);
    struct arrays *arrays = kdkio_allocate(1, sizeof *arrays);
    if (!arrays) return false;
    arrays->vectors[0] = x;
    arrays->vectors[1] = v;
    *input = (struct input){.name = "the input",
                            .count = count,
                            .frames = 1,
                            .reader = arrays,
                            .read = read_rows,
                            .close = close_reader};
    return kdkio_schema_start(&input->schema, dimension, v != NULL, numbered);
}

bool kdkio_arrays_add_column(struct input *input, const char *name, const double *values,
                             const char *const *cells)
{
    struct schema *schema = &input->schema;
    int namesake = kdkio_schema_find(schema, name);
    if (!*name) return fail_usage("a column needs a name");
    if (namesake != NO_COLUMN && (namesake < schema->numbers || strcmp(schema->names[namesake], name) == 0))
        return fail_usage("the bodies already have a column %s", schema->names[namesake]);
    if (!kdkio_schema_add_text(schema, name)) return false;
    struct arrays *arrays = input->reader;
    arrays->columns[schema->texts - 1].values = values;
    arrays->columns[schema->texts - 1].cells = cells;
    return true;
}
