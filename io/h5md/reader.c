#include "io/h5md/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"
#include "io/h5md/common.h"

struct h5_reader {
    struct input *input;
    hid_t file, time;
    struct h5_column vectors[2];           /* position and velocity */
    struct h5_column columns[MAX_COLUMNS]; /* the text columns */
    struct buffer cells[MAX_COLUMNS], vector, numbers, text;
};

static bool damaged(const struct input *input)
{
    return fail("cannot read %s: the file is damaged, or uses a filter that this HDF5 lacks", input->name);
}

/* An element is a dataset, or a group with a value for each frame. Gives the rank of a body's value, or a
 * negative number if there is no such element; shape is then frames, bodies, axes. */
static int open_element(hid_t group, const char *name, struct h5_column *element,
                        hsize_t shape[H5S_MAX_RANK + 1])
{
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    element->per_frame = H5Iget_type(object) == H5I_GROUP;
    element->dataset = element->per_frame ? H5Dopen2(object, "value", H5P_DEFAULT) : object;
    hid_t space = H5Dget_space(element->dataset);
    shape[0] = 1;
    int rank = H5Sget_simple_extent_dims(space, shape + !element->per_frame, NULL);
    H5Sclose(space);
    return rank - 1 - element->per_frame;
}

static int64_t read_setting(hid_t file, const char *name)
{
    int64_t value = 0;
    hid_t attribute = H5Aopen_by_name(file, H5_SETTINGS, name, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) == 1) H5Aread(attribute, H5T_NATIVE_INT64, &value);
    H5Sclose(space);
    H5Aclose(attribute);
    return value;
}

static bool open_state(struct h5_reader *reader, hid_t bodies)
{
    struct input *input = reader->input;
    hsize_t shape[H5S_MAX_RANK + 1], velocity_shape[H5S_MAX_RANK + 1];
    if (open_element(bodies, "position", &reader->vectors[0], shape) != 1 || !shape[0] || !shape[2])
        return fail("%s is not H5MD: it has no /particles/GROUP/position with frames, bodies and axes",
                    input->name);
    if (shape[2] > KDK_MAX_DIMENSION)
        return fail("%s has more axes than the limit of %d", input->name, KDK_MAX_DIMENSION);
    bool has_velocity = H5Lexists(bodies, "velocity", H5P_DEFAULT) > 0;
    if (has_velocity && (open_element(bodies, "velocity", &reader->vectors[1], velocity_shape) != 1 ||
                         memcmp(shape, velocity_shape, 3 * sizeof *shape) != 0))
        return fail("%s: its velocities and positions differ in frames, bodies or axes", input->name);
    input->frames = shape[0];
    input->count = shape[1];
    return kdkio_schema_start(&input->schema, (int)shape[2], has_velocity,
                              read_setting(reader->file, "numbered_axes"));
}

/* Takes every element with one value per body. */
static herr_t add_column(hid_t group, const char *link, const H5L_info_t *info, void *context)
{
    struct h5_reader *reader = context;
    struct input *input = reader->input;
    struct h5_column column;
    hsize_t shape[H5S_MAX_RANK + 1];
    if (info->type != H5L_TYPE_HARD || open_element(group, link, &column, shape) != 0 ||
        shape[1] != input->count || (column.per_frame && shape[0] != input->frames))
        return 0;
    char *name = kdkio_copy_string(link);
    if (!name) return -1;
    kdkio_h5_unescape(name);
    bool added = kdkio_schema_add_text(&input->schema, name);
    free(name);
    if (added) reader->columns[input->schema.texts - 1] = column;
    return added ? 0 : -1;
}

static bool add_columns(struct h5_reader *reader, hid_t group)
{
    if (group < 0) return true;
    hid_t creation = H5Gget_create_plist(group);
    unsigned order = 0;
    H5Pget_link_creation_order(creation, &order);
    H5Pclose(creation);
    return H5Literate(group, order ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, NULL, add_column,
                      reader) >= 0 ||
           damaged(reader->input);
}

static bool read_state(struct h5_reader *reader, const struct rows *rows)
{
    const struct schema *schema = &reader->input->schema;
    size_t axes = (size_t)schema->dimension, stride = (size_t)schema->numbers;
    reader->numbers.size = reader->vector.size = 0;
    double *numbers = kdkio_buffer_extend(&reader->numbers, rows->count * stride * sizeof(double));
    double *vector = kdkio_buffer_extend(&reader->vector, rows->count * axes * sizeof(double));
    if (!numbers || !vector) return false;
    for (size_t k = 0; k * axes < stride; k++) {
        if (!kdkio_h5_read_values(&reader->vectors[k], rows, H5T_NATIVE_DOUBLE, vector)) return false;
        for (size_t i = 0; i < rows->count; i++)
            memcpy(numbers + i * stride + k * axes, vector + i * axes, axes * sizeof(double));
    }
    return true;
}

static bool read_text(struct h5_reader *reader, const struct rows *rows)
{
    int columns = reader->input->schema.texts;
    const char *next[MAX_COLUMNS];
    for (int i = 0; i < columns; i++) {
        reader->cells[i].size = 0;
        if (!kdkio_h5_read_cells(&reader->columns[i], rows, &reader->cells[i])) return false;
        next[i] = reader->cells[i].bytes;
    }
    reader->text.size = 0;
    for (size_t row = 0; row < rows->count; row++)
        for (int i = 0; i < columns; next[i] = kdkio_skip_cells(next[i], 1), i++)
            if (!kdkio_buffer_append_string(&reader->text, next[i])) return false;
    return true;
}

static double read_time(const struct h5_reader *reader, size_t frame)
{
    double time;
    struct h5_column times = {reader->time, false};
    struct rows entry = {.first = frame, .count = 1};
    return reader->time >= 0 && kdkio_h5_read_values(&times, &entry, H5T_NATIVE_DOUBLE, &time) ? time : NAN;
}

static bool read_rows(struct input *input, struct rows *rows)
{
    struct h5_reader *reader = input->reader;
    if (!read_state(reader, rows) || !read_text(reader, rows)) return damaged(input);
    rows->time = read_time(reader, rows->frame);
    rows->numbers = (const double *)reader->numbers.bytes;
    rows->text = reader->text.size ? reader->text.bytes : "";
    return true;
}

static void close_reader(void *context)
{
    struct h5_reader *reader = context;
    H5Fclose(reader->file);
    for (int i = 0; i < MAX_COLUMNS; i++) kdkio_buffer_free(&reader->cells[i]);
    kdkio_buffer_free(&reader->vector);
    kdkio_buffer_free(&reader->numbers);
    kdkio_buffer_free(&reader->text);
    free(reader);
}

static hid_t open_times(hid_t group, const char *name)
{
    struct h5_column times;
    hsize_t shape[H5S_MAX_RANK + 1];
    return open_element(group, name, &times, shape) == 0 && !times.per_frame ? times.dataset
                                                                             : H5I_INVALID_HID;
}

bool kdkio_h5_input_open(struct input *input, FILE *stream)
{
    (void)stream;
    struct h5_reader *reader = input->reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return false;
    input->read = read_rows;
    input->close = close_reader;
    reader->input = input;
    hid_t access = kdkio_h5_file_access();
    /* A data file never causes code to load, and HDF5's filter plugins are code. */
    H5PLset_loading_state(0);
    hid_t file = reader->file = H5Fopen(input->name, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (file < 0)
        return fail("cannot read %s: it is not an HDF5 file, or is truncated or damaged", input->name);
    if (read_setting(file, "format_version") > H5_FORMAT_VERSION)
        return fail("%s has a newer format than this release reads; upgrade kickdrift", input->name);
    H5G_info_t particles;
    if (H5Gget_info_by_name(file, "particles", &particles, H5P_DEFAULT) >= 0 && particles.nlinks > 1)
        return fail("%s has several groups in /particles; copy the one to use into a file of its own",
                    input->name);
    hid_t bodies = H5Oopen_by_idx(file, "particles", H5_INDEX_NAME, H5_ITER_INC, 0, H5P_DEFAULT);
    reader->time = open_times(file, "/kickdrift/time");
    if (reader->time < 0) reader->time = open_times(bodies, "position/time");
    return open_state(reader, bodies) && add_columns(reader, bodies) &&
           add_columns(reader, H5Gopen2(file, H5_COLUMNS, H5P_DEFAULT));
}
