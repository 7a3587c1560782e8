#include "io/h5md/writer.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/h5md/data.h"
#include "io/h5md/metadata.h"
#include "io/h5md/objects.h"
#include "io/h5md/reader.h"

/* A column of text is as wide as its longest cell, unless that would waste too much. */
enum { WIDEST_TEXT = 256 };
/* In bytes. Beside its name, a member has a NUL and a value. */
enum { LARGEST_ENUMERATION = 60000, MEMBER_SIZE = 1 + sizeof(int64_t) };

struct h5_writer {
    const struct contents *contents;
    const char *name;
    size_t frames;
    hid_t file, step, time, true_time, edges;
    hid_t datasets[MAX_COLUMNS]; /* at the first column of each */
    const char *cells[BLOCK_ROWS];
    struct rows waiting;            /* for the rest of their chunk */
    struct buffer numbers, text;    /* of those rows */
    _Alignas(double) char values[]; /* of one dataset, for a block of bodies */
};

static bool failed(const char *name)
{
    return fail_file("cannot write %s: %s", name, errno ? strerror(errno) : "HDF5 failed");
}

/* An H5MD element: a value for each frame, with links to the steps and times that all elements share. */
static hid_t make_element(struct h5_writer *writer, hid_t parent, const char *name, hid_t type, int rank,
                          const hsize_t *shape)
{
    hid_t element = kdkio_h5_make_group(parent, name);
    if (!writer->step) {
        writer->step = kdkio_h5_make_dataset(element, "step", H5T_STD_I64LE, true, 1, shape);
        writer->time = kdkio_h5_make_dataset(element, "time", H5T_IEEE_F64LE, true, 1, shape);
    } else if (H5Olink(writer->step, element, "step", H5P_DEFAULT, H5P_DEFAULT) < 0 ||
               H5Olink(writer->time, element, "time", H5P_DEFAULT, H5P_DEFAULT) < 0) {
        return H5I_INVALID_HID;
    }
    return kdkio_h5_make_dataset(element, "value", type, true, rank, shape);
}

/* An enumeration, unless its names would not fit in the header of a dataset. */
static hid_t named_type(json_t *labels)
{
    size_t size = 0;
    const char *digits;
    const json_t *label;
    json_object_foreach(labels, digits, label) size += json_string_length(label) + MEMBER_SIZE;
    if (size > LARGEST_ENUMERATION) return H5Tcopy(H5T_NATIVE_INT64);
    hid_t type = H5Tenum_create(H5T_NATIVE_INT64);
    int64_t code;
    json_object_foreach(labels, digits, label)
        if (kdkio_parse_exact_integer(digits, &code)) H5Tenum_insert(type, json_string_value(label), &code);
    return type;
}

static hid_t status_type(void)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_UINT8);
    for (uint8_t status = 0; kdk_body_status_name(status); status++)
        H5Tenum_insert(type, kdk_body_status_name(status), &status);
    return type;
}

/* As h5py stores NumPy's. */
static hid_t boolean_type(void)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
    H5Tenum_insert(type, "FALSE", &(int8_t){0});
    H5Tenum_insert(type, "TRUE", &(int8_t){1});
    return type;
}

/* As a column is stored. The caller closes it. */
static hid_t type_of(const struct contents *contents, int column)
{
    const struct schema *schema = contents->schema;
    if (column >= schema->numbers) {
        const struct column_stats stats = contents->stats[column - schema->numbers];
        const char *datatype = schema->datatypes[column];
        if (datatype && strcmp(datatype, "bool") == 0 && !stats.not_boolean) return boolean_type();
        const kdk_column_type kind = kdkio_narrowest_type(stats, datatype);
        const size_t size = (size_t)stats.longest + 1;
        return kind == KDK_COLUMN_TEXT
                   ? kdkio_h5_text_type(size <= WIDEST_TEXT ? size : H5T_VARIABLE, !stats.not_utf8)
                   : H5Tcopy(kind == KDK_COLUMN_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
    }
    switch (schema->kinds[column]) {
    case LANE_NUMBER:
        return H5Tcopy(contents->options->precision == KDK_FLOAT32 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE);
    case TIME_NUMBER: return H5Tcopy(H5T_IEEE_F64LE);
    case COUNT_NUMBER: return H5Tcopy(H5T_STD_I64LE);
    case NAMED_NUMBER: return named_type(schema->labels[column]);
    default: return status_type();
    }
}

static int width_of(const struct contents *contents, int column)
{
    return column < kdkio_schema_state_columns(contents->schema) ? contents->schema->dimension : 1;
}

static bool make_elements(struct h5_writer *writer, hid_t bodies)
{
    const struct contents *contents = writer->contents;
    hsize_t shape[] = {writer->frames, contents->bodies, (hsize_t)contents->schema->dimension};
    for (int column = 0; column < contents->schema->numbers; column += width_of(contents, column)) {
        const bool is_vector = column < kdkio_schema_state_columns(contents->schema);
        const char *name = !is_vector ? contents->schema->names[column] : column ? "velocity" : "position";
        SCOPED_ID type = type_of(contents, column);
        hid_t *dataset = &writer->datasets[column];
        *dataset = make_element(writer, bodies, name, type, 2 + is_vector, shape);
        if (*dataset < 0 || !kdkio_h5_write_unit(*dataset, contents->schema->units[column])) return false;
    }
    hid_t box = kdkio_h5_make_group(bodies, "box");
    if (contents->options->box.axes)
        writer->edges =
            make_element(writer, box, "edges", H5T_IEEE_F64LE, 2, (hsize_t[]){shape[0], shape[2]});
    return writer->edges >= 0 &&
           (!writer->edges || kdkio_h5_write_unit(writer->edges, contents->schema->units[0])) &&
           kdkio_h5_describe_box(box, contents);
}

static bool make_own_datasets(struct h5_writer *writer, hid_t own)
{
    const struct schema *frame = writer->contents->schema;
    writer->true_time =
        kdkio_h5_make_dataset(own, "time", H5T_IEEE_F64LE, true, 1, (hsize_t[]){writer->frames});
    hid_t columns = kdkio_h5_make_group(own, "columns");
    for (int column = frame->numbers; column < frame->numbers + frame->texts; column++) {
        SCOPED(free_memory) char *link = kdkio_h5_escape(frame->names[column]);
        if (!link) return false;
        SCOPED_ID type = type_of(writer->contents, column);
        hid_t *dataset = &writer->datasets[column];
        *dataset =
            kdkio_h5_make_dataset(columns, link, type, false, 1, (hsize_t[]){writer->contents->bodies});
        if (*dataset < 0 || !kdkio_h5_write_unit(*dataset, frame->units[column]) ||
            !kdkio_h5_write_datatype(*dataset, frame->datatypes[column]))
            return false;
    }
    return writer->true_time >= 0;
}

/* Where bodies' times differ, H5MD's time only counts steps. */
static bool label_times(const struct h5_writer *writer)
{
    const struct contents *contents = writer->contents;
    const struct schedule *schedule = contents->schedule;
    char spelt[KDK_UNIT_SIZE];
    struct unit unit;
    return !contents->options->units.text ||
           isnan(kdkio_schedule_goal(schedule, schedule->frames - 1).time) ||
           (kdkio_unit_for(&contents->options->units, "T", &unit) &&
            kdkio_h5_write_unit(writer->time, kdkio_unit_spell(spelt, &unit)) &&
            kdkio_h5_write_unit(writer->true_time, spelt));
}

static bool finish(void *context)
{
    struct h5_writer *writer = context;
    errno = 0;
    bool flushed = H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0;
    bool closed = (H5Fclose(writer->file) >= 0 && flushed) || failed(writer->name);
    kdkio_buffer_free(&writer->numbers);
    kdkio_buffer_free(&writer->text);
    free(writer);
    return closed;
}

static void *create(const kdk_atomic_file *file, const struct contents *contents)
{
    struct h5_writer *writer = kdkio_allocate(
        1,
        sizeof *writer + BLOCK_ROWS * (WIDEST_TEXT + sizeof(double) * (size_t)contents->schema->dimension));
    if (!writer) return NULL;
    writer->contents = contents;
    writer->name = file->name;
    writer->frames = contents->schedule->written;
    errno = 0;
    writer->file = kdkio_h5_make_file(file->partial);
    if (kdkio_h5_describe_run(writer->file, contents) &&
        make_elements(writer,
                      kdkio_h5_make_group(kdkio_h5_make_group(writer->file, "particles"), "trajectory")) &&
        make_own_datasets(writer, kdkio_h5_make_group(writer->file, "kickdrift")) && label_times(writer))
        return writer;
    failed(writer->name);
    finish(writer);
    return NULL;
}

/* H5MD wants steps and times that increase and that a frame's bodies share. The true time is our own. */
static bool write_frame_header(const struct h5_writer *writer, const struct rows *rows)
{
    const struct contents *contents = writer->contents;
    const struct options *options = contents->options;
    struct goal goal = kdkio_schedule_goal(
        contents->schedule, options_want_snapshots(options) ? rows->frame : contents->schedule->frames - 1);
    bool is_listed = options_want_snapshots(options) && options->every == NOT_GIVEN;
    int64_t step = is_listed || goal.step == NOT_GIVEN ? (int64_t)rows->frame : goal.step;
    double time = isnan(goal.time) ? (double)step : goal.time;
    if (contents->schedule->period.direction < 0) time = contents->schedule->period.start - time;
    double edges[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < contents->schema->dimension; axis++) edges[axis] = options_edge(options, axis);
    struct rows entry = {.first = rows->frame, .count = 1};
    return kdkio_h5_transfer(writer->step, false, entry, H5T_NATIVE_INT64, &step, NULL) &&
           kdkio_h5_transfer(writer->time, false, entry, H5T_NATIVE_DOUBLE, &time, NULL) &&
           kdkio_h5_transfer(writer->true_time, false, entry, H5T_NATIVE_DOUBLE, &goal.time, NULL) &&
           (!writer->edges || kdkio_h5_transfer(writer->edges, false, entry, H5T_NATIVE_DOUBLE, edges, NULL));
}

/* HDF5 converts doubles to any type but an enumeration, whose code is the low bytes of an integer. */
static bool write_numbers(struct h5_writer *writer, const struct rows *rows, int column)
{
    const struct schema *schema = writer->contents->schema;
    SCOPED_ID type = H5Dget_type(writer->datasets[column]);
    const bool is_code = H5Tget_class(type) == H5T_ENUM;
    const size_t size =
        is_code ? H5Tget_size(type) : (size_t)width_of(writer->contents, column) * sizeof(double);
    for (size_t i = 0; i < rows->count; i++) {
        const double *value = rows->numbers + i * (size_t)schema->numbers + column;
        memcpy(writer->values + i * size, is_code ? (const void *)&(int64_t){(int64_t)*value} : value, size);
    }
    return kdkio_h5_transfer(writer->datasets[column], true, *rows, is_code ? type : H5T_NATIVE_DOUBLE,
                             writer->values, NULL);
}

/* Puts the next cell of each row into the values. */
static void convert_cells(struct h5_writer *writer, size_t count, hid_t type)
{
    size_t size = H5Tget_size(type);
    H5T_class_t class = H5Tget_class(type);
    bool by_pointer = H5Tis_variable_str(type) > 0;
    for (size_t i = 0; i < count; i++) {
        union {
            int64_t integer;
            double real;
            const char *text;
        } value = {.text = writer->cells[i]};
        if (class == H5T_INTEGER) kdkio_parse_exact_integer(writer->cells[i], &value.integer);
        if (class == H5T_ENUM) value.integer = *writer->cells[i] == 'T';
        if (class == H5T_FLOAT) kdkio_parse_number(writer->cells[i], &value.real);
        if (class == H5T_STRING && !by_pointer)
            strncpy(writer->values + i * size, value.text, size);
        else
            memcpy(writer->values + i * size, &value, size);
        writer->cells[i] = kdkio_skip_cells(writer->cells[i], 1);
    }
}

static bool write_texts(struct h5_writer *writer, const struct rows *rows)
{
    const struct schema *frame = writer->contents->schema;
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = kdkio_skip_cells(row, (size_t)frame->texts))
        writer->cells[i] = row;
    for (int column = frame->numbers; column < frame->numbers + frame->texts; column++) {
        SCOPED_ID type = type_of(writer->contents, column);
        convert_cells(writer, rows->count, type);
        if (!kdkio_h5_transfer(writer->datasets[column], false, *rows, type, writer->values, NULL))
            return false;
    }
    return true;
}

static bool write_chunk(struct h5_writer *writer, const struct rows *rows)
{
    const struct contents *contents = writer->contents;
    errno = 0;
    bool written = rows->first > 0 || write_frame_header(writer, rows);
    for (int column = 0; written && column < contents->schema->numbers; column += width_of(contents, column))
        written = write_numbers(writer, rows, column);
    return (written && (rows->frame > 0 || write_texts(writer, rows))) || failed(writer->name);
}

/* HDF5 places chunks in the order that they come, so it gets whole ones, however ranks divide the rows. */
static bool write_rows(void *context, const struct rows *rows)
{
    struct h5_writer *writer = context;
    struct rows *waiting = &writer->waiting;
    const struct schema *schema = writer->contents->schema;
    size_t bodies = writer->contents->bodies, chunk = kdkio_h5_chunk_rows(bodies);
    size_t width = (size_t)schema->numbers;
    const char *text = rows->text;
    if (!bodies) return write_frame_header(writer, rows) || failed(writer->name);
    for (size_t done = 0, count; done < rows->count; done += count) {
        if (!waiting->count) *waiting = (struct rows){.frame = rows->frame, .first = rows->first + done};
        count = rows->count - done < chunk - waiting->count ? rows->count - done : chunk - waiting->count;
        const char *end = rows->frame ? text : kdkio_skip_cells(text, count * (size_t)schema->texts);
        if (!kdkio_buffer_append(&writer->numbers, rows->numbers + done * width,
                                 count * width * sizeof(double)) ||
            (end > text && !kdkio_buffer_append(&writer->text, text, (size_t)(end - text))))
            return false;
        text = end;
        waiting->count += count;
        if (waiting->count < chunk && waiting->first + waiting->count < bodies) continue;
        waiting->numbers = (const double *)writer->numbers.bytes;
        waiting->text = writer->text.bytes;
        if (!write_chunk(writer, waiting)) return false;
        waiting->count = writer->numbers.size = writer->text.size = 0;
    }
    return true;
}

static size_t least_row_size(const struct contents *contents)
{
    size_t size = 0, lane = contents->options->precision == KDK_FLOAT32 ? sizeof(float) : sizeof(double);
    for (int column = 0; column < contents->schema->numbers; column++) {
        enum number_kind kind = contents->schema->kinds[column];
        size += kind == LANE_NUMBER ? lane : kind == STATUS_NUMBER ? sizeof(uint8_t) : sizeof(double);
    }
    return size;
}

const struct format kdkio_h5md_format = {
    kdkio_h5_input_open, NULL, least_row_size, true, create, write_rows, finish, kdkio_h5_read_data,
    kdkio_h5_write_data};
