#include "io/h5md/writer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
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
    double *scratch; /* room for one vector of a block of bodies */
    hid_t file, step, time, true_time, edges;
    hid_t datasets[MAX_COLUMNS]; /* at the first column of each */
    const char *cells[BLOCK_ROWS];
    _Alignas(double) char values[BLOCK_ROWS * WIDEST_TEXT]; /* of one column */
    struct rows waiting;                                    /* for the rest of their chunk */
    struct buffer numbers, text;                            /* of those rows */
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

static hid_t make_status(struct h5_writer *writer, hid_t bodies, const hsize_t *shape)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_UINT8);
    for (uint8_t status = 0; kdk_body_status_name(status); status++)
        H5Tenum_insert(type, kdk_body_status_name(status), &status);
    hid_t dataset = make_element(writer, bodies, "status", type, 2, shape);
    H5Tclose(type);
    return dataset;
}

/* An enumeration, unless its names would not fit in the header of a dataset. */
static hid_t make_named(struct h5_writer *writer, hid_t bodies, int column, const hsize_t *shape)
{
    const struct schema *schema = writer->contents->schema;
    size_t size = 0;
    const char *digits;
    const json_t *label;
    json_object_foreach(schema->labels[column], digits, label)
        size += json_string_length(label) + MEMBER_SIZE;
    const bool fits = size <= LARGEST_ENUMERATION;
    hid_t type = fits ? H5Tenum_create(H5T_NATIVE_INT64) : H5Tcopy(H5T_NATIVE_INT64);
    json_object_foreach(schema->labels[column], digits, label) {
        int64_t code;
        if (fits && kdkio_parse_exact_integer(digits, &code))
            H5Tenum_insert(type, json_string_value(label), &code);
    }
    hid_t dataset = make_element(writer, bodies, schema->names[column], type, 2, shape);
    H5Tclose(type);
    return dataset;
}

static int width_of(const struct contents *contents, int column)
{
    return column < kdkio_schema_state_columns(contents->schema) ? contents->schema->dimension : 1;
}

static bool make_elements(struct h5_writer *writer, hid_t bodies)
{
    const struct contents *contents = writer->contents;
    hsize_t shape[] = {writer->frames, contents->bodies, (hsize_t)contents->schema->dimension};
    hid_t real = contents->options->precision == KDK_FLOAT32 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    for (int column = 0; column < contents->schema->numbers; column += width_of(contents, column)) {
        const char *name = contents->schema->names[column];
        hid_t *dataset = &writer->datasets[column];
        enum number_kind kind = contents->schema->kinds[column];
        if (column < kdkio_schema_state_columns(contents->schema))
            *dataset = make_element(writer, bodies, column ? "velocity" : "position", real, 3, shape);
        else if (kind == STATUS_NUMBER)
            *dataset = make_status(writer, bodies, shape);
        else if (kind == NAMED_NUMBER)
            *dataset = make_named(writer, bodies, column, shape);
        else
            *dataset = make_element(writer, bodies, name,
                                    kind == LANE_NUMBER   ? real
                                    : kind == TIME_NUMBER ? H5T_IEEE_F64LE
                                                          : H5T_STD_I64LE,
                                    2, shape);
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

static hid_t type_of(struct column_stats stats)
{
    kdk_column_type kind = kdkio_narrowest_type(stats);
    if (kind != KDK_COLUMN_TEXT)
        return H5Tcopy(kind == KDK_COLUMN_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
    size_t size = (size_t)stats.longest + 1;
    return kdkio_h5_text_type(size <= WIDEST_TEXT ? size : H5T_VARIABLE, !stats.not_utf8);
}

static bool make_own_datasets(struct h5_writer *writer, hid_t own)
{
    const struct schema *frame = writer->contents->schema;
    writer->true_time =
        kdkio_h5_make_dataset(own, "time", H5T_IEEE_F64LE, true, 1, (hsize_t[]){writer->frames});
    hid_t columns = kdkio_h5_make_group(own, "columns");
    for (int i = 0; i < frame->texts; i++) {
        char *link = kdkio_h5_escape(frame->names[frame->numbers + i]);
        if (!link) return false;
        hid_t type = type_of(writer->contents->stats[i]);
        hid_t dataset =
            kdkio_h5_make_dataset(columns, link, type, false, 1, (hsize_t[]){writer->contents->bodies});
        H5Tclose(type);
        free(link);
        if (dataset < 0 || !kdkio_h5_write_unit(dataset, frame->units[frame->numbers + i])) return false;
        writer->datasets[frame->numbers + i] = dataset;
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
    free(writer->scratch);
    free(writer);
    return closed;
}

static void *create(const kdk_atomic_file *file, const struct contents *contents)
{
    struct h5_writer *writer = kdkio_allocate(1, sizeof *writer);
    if (!writer) return NULL;
    writer->contents = contents;
    writer->name = file->name;
    writer->frames = contents->schedule->written;
    writer->scratch = kdkio_allocate(BLOCK_ROWS * (size_t)contents->schema->dimension, sizeof(double));
    errno = 0;
    writer->file = kdkio_h5_make_file(file->partial);
    if (writer->scratch && kdkio_h5_describe_run(writer->file, contents) &&
        make_elements(writer,
                      kdkio_h5_make_group(kdkio_h5_make_group(writer->file, "particles"), "trajectory")) &&
        make_own_datasets(writer, kdkio_h5_make_group(writer->file, "kickdrift")) && label_times(writer))
        return writer;
    failed(writer->name);
    finish(writer);
    return NULL;
}

static bool write_slab(hid_t dataset, bool per_frame, const struct rows *rows, hid_t type, const void *values)
{
    struct h5_slab slab = kdkio_h5_select(dataset, per_frame, rows);
    bool written = H5Dwrite(dataset, type, slab.memory_space, slab.file_space, H5P_DEFAULT, values) >= 0;
    kdkio_h5_deselect(slab);
    return written;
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
    return write_slab(writer->step, false, &entry, H5T_NATIVE_INT64, &step) &&
           write_slab(writer->time, false, &entry, H5T_NATIVE_DOUBLE, &time) &&
           write_slab(writer->true_time, false, &entry, H5T_NATIVE_DOUBLE, &goal.time) &&
           (!writer->edges || write_slab(writer->edges, false, &entry, H5T_NATIVE_DOUBLE, edges));
}

static bool write_numbers(struct h5_writer *writer, const struct rows *rows, int column)
{
    const struct contents *contents = writer->contents;
    hid_t dataset = writer->datasets[column];
    size_t width = (size_t)width_of(contents, column), stride = (size_t)contents->schema->numbers;
    const double *first = rows->numbers + column;
    const enum number_kind kind = contents->schema->kinds[column];
    if (kind != STATUS_NUMBER && kind != NAMED_NUMBER) {
        for (size_t i = 0; i < rows->count; i++)
            memcpy(writer->scratch + i * width, first + i * stride, width * sizeof(double));
        return write_slab(dataset, true, rows, H5T_NATIVE_DOUBLE, writer->scratch);
    }
    union {
        uint8_t statuses[BLOCK_ROWS];
        int64_t named[BLOCK_ROWS];
    } codes;
    for (size_t i = 0; i < rows->count; i++)
        if (kind == STATUS_NUMBER)
            codes.statuses[i] = (uint8_t)first[i * stride];
        else
            codes.named[i] = (int64_t)first[i * stride];
    hid_t type = H5Dget_type(dataset);
    bool written = write_slab(dataset, true, rows, type, &codes);
    H5Tclose(type);
    return written;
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
    for (int column = 0; column < frame->texts; column++) {
        hid_t type = type_of(writer->contents->stats[column]);
        convert_cells(writer, rows->count, type);
        bool written =
            write_slab(writer->datasets[frame->numbers + column], false, rows, type, writer->values);
        H5Tclose(type);
        if (!written) return false;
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
