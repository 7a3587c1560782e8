/* Writes H5MD. The frames are counted beforehand, so each dataset is contiguous and needs no cache. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/frame.h"
#include "cli/h5_metadata.h"
#include "cli/number.h"
#include "cli/output.h"
#include "cli/report.h"

struct h5_writer {
    const struct job *job;
    const char *name;
    size_t frames;
    hid_t file, step, time, true_time, edges;
    hid_t datasets[MAX_COLUMNS]; /* at the first column of each */
    enum column_type types[MAX_COLUMNS];
    const char *cells[BLOCK_ROWS];
    union {
        int64_t integer;
        double real;
        const char *text;
    } values[BLOCK_ROWS];
};

_Static_assert(sizeof(const char *) == sizeof(double), "the values must be an array of each of their types");

static bool failed(const char *name)
{
    return fail("cannot write %s: %s", name, errno ? strerror(errno) : "HDF5 failed");
}

/* An H5MD element: a value for each frame, with links to the steps and times that all elements share. */
static hid_t make_element(struct h5_writer *writer, hid_t parent, const char *name, hid_t type, int rank,
                          const hsize_t *shape)
{
    hid_t element = h5_make_group(parent, name);
    if (!writer->step) {
        writer->step = h5_make_dataset(element, "step", H5T_STD_I64LE, 1, shape);
        writer->time = h5_make_dataset(element, "time", H5T_IEEE_F64LE, 1, shape);
    } else if (H5Olink(writer->step, element, "step", H5P_DEFAULT, H5P_DEFAULT) < 0 ||
               H5Olink(writer->time, element, "time", H5P_DEFAULT, H5P_DEFAULT) < 0) {
        return H5I_INVALID_HID;
    }
    return h5_make_dataset(element, "value", type, rank, shape);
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

static int width_of(const struct job *job, int column)
{
    return column < schema_state_columns(&job->frame) ? job->frame.dimension : 1;
}

static bool make_elements(struct h5_writer *writer, hid_t bodies)
{
    const struct job *job = writer->job;
    hsize_t shape[] = {writer->frames, job->bodies.count, (hsize_t)job->frame.dimension};
    hid_t real = job->options.precision == KDK_FLOAT32 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    for (int column = 0; column < job->frame.numbers; column += width_of(job, column)) {
        const char *name = job->frame.names[column];
        hid_t *dataset = &writer->datasets[column];
        switch (frame_field(job, column)) {
        case KDK_POSITION: *dataset = make_element(writer, bodies, "position", real, 3, shape); break;
        case KDK_VELOCITY: *dataset = make_element(writer, bodies, "velocity", real, 3, shape); break;
        case KDK_STATUS: *dataset = make_status(writer, bodies, shape); break;
        case KDK_TIME:
        case KDK_DT: *dataset = make_element(writer, bodies, name, H5T_IEEE_F64LE, 2, shape); break;
        default: *dataset = make_element(writer, bodies, name, real, 2, shape);
        }
        if (*dataset < 0) return false;
    }
    hid_t box = h5_make_group(bodies, "box");
    if (job->options.box_axes)
        writer->edges =
            make_element(writer, box, "edges", H5T_IEEE_F64LE, 2, (hsize_t[]){shape[0], shape[2]});
    return writer->edges >= 0 && h5_describe_box(box, job);
}

static hid_t type_of(enum column_type type)
{
    return type == TEXT_COLUMN ? h5_text_type()
                               : H5Tcopy(type == REAL_COLUMN ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
}

static bool make_own_datasets(struct h5_writer *writer, hid_t own)
{
    const struct schema *frame = &writer->job->frame;
    writer->true_time = h5_make_dataset(own, "time", H5T_IEEE_F64LE, 1, (hsize_t[]){writer->frames});
    hid_t columns = h5_make_group(own, "columns");
    for (int i = 0; i < frame->texts; i++) {
        char *link = h5_escape(frame->names[frame->numbers + i]);
        if (!link) return false;
        hid_t type = type_of(writer->types[i]);
        hid_t dataset = h5_make_dataset(columns, link, type, 1, (hsize_t[]){writer->job->bodies.count});
        H5Tclose(type);
        free(link);
        if (dataset < 0) return false;
        writer->datasets[frame->numbers + i] = dataset;
    }
    return writer->true_time >= 0;
}

struct h5_writer *h5_create(const struct replacement *file, const struct job *job,
                            const enum column_type *types)
{
    struct h5_writer *writer = allocate(1, sizeof *writer);
    if (!writer) return NULL;
    writer->job = job;
    writer->name = file->name;
    writer->frames = options_want_snapshots(&job->options) ? job->schedule.frames : 1;
    memcpy(writer->types, types, (size_t)job->frame.texts * sizeof *types);
    hid_t access = h5_file_access();
    errno = 0;
    writer->file = H5Fcreate(file->partial, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    if (h5_describe_run(writer->file, job) &&
        make_elements(writer, h5_make_group(h5_make_group(writer->file, "particles"), "trajectory")) &&
        make_own_datasets(writer, h5_make_group(writer->file, "kickdrift")))
        return writer;
    failed(writer->name);
    h5_finish(writer);
    return NULL;
}

static bool write_slab(hid_t dataset, bool per_frame, const struct rows *rows, hid_t type, const void *values)
{
    struct h5_slab slab = h5_select(dataset, per_frame, rows);
    bool written = H5Dwrite(dataset, type, slab.memory_space, slab.file_space, H5P_DEFAULT, values) >= 0;
    h5_deselect(slab);
    return written;
}

/* H5MD wants steps and times that increase and that a frame's bodies share. The true time is our own. */
static bool write_frame_header(const struct h5_writer *writer, const struct rows *rows)
{
    const struct job *job = writer->job;
    const struct options *options = &job->options;
    struct goal goal = schedule_goal(&job->schedule, job->schedule.frames - writer->frames + rows->frame);
    int64_t step = options_at_count(options) || goal.step == NOT_GIVEN ? (int64_t)rows->frame : goal.step;
    double time = isnan(goal.time) ? (double)step : goal.time;
    if (options->dt.value < 0 || options->until < options->t0) time = options->t0 - time;
    double edges[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < job->frame.dimension; axis++) {
        const double *walls = options->box[options->box_axes > 1 ? axis : 0];
        edges[axis] = walls[1] - walls[0];
    }
    struct rows entry = {.first = rows->frame, .count = 1};
    return write_slab(writer->step, false, &entry, H5T_NATIVE_INT64, &step) &&
           write_slab(writer->time, false, &entry, H5T_NATIVE_DOUBLE, &time) &&
           write_slab(writer->true_time, false, &entry, H5T_NATIVE_DOUBLE, &goal.time) &&
           (!writer->edges || write_slab(writer->edges, false, &entry, H5T_NATIVE_DOUBLE, edges));
}

static bool write_numbers(struct h5_writer *writer, const struct rows *rows, int column)
{
    const struct job *job = writer->job;
    hid_t dataset = writer->datasets[column];
    size_t width = (size_t)width_of(job, column), stride = (size_t)job->frame.numbers;
    const double *first = rows->numbers + column;
    if (frame_field(job, column) != KDK_STATUS) {
        for (size_t i = 0; i < rows->count; i++)
            memcpy(job->scratch + i * width, first + i * stride, width * sizeof(double));
        return write_slab(dataset, true, rows, H5T_NATIVE_DOUBLE, job->scratch);
    }
    uint8_t statuses[BLOCK_ROWS];
    for (size_t i = 0; i < rows->count; i++) statuses[i] = (uint8_t)first[i * stride];
    hid_t type = H5Dget_type(dataset);
    bool written = write_slab(dataset, true, rows, type, statuses);
    H5Tclose(type);
    return written;
}

static bool write_texts(struct h5_writer *writer, const struct rows *rows)
{
    const struct schema *frame = &writer->job->frame;
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = skip_cells(row, (size_t)frame->texts))
        writer->cells[i] = row;
    for (int column = 0; column < frame->texts; column++) {
        for (size_t i = 0; i < rows->count; i++) {
            const char *cell = writer->values[i].text = writer->cells[i];
            if (writer->types[column] == INTEGER_COLUMN)
                parse_exact_integer(cell, &writer->values[i].integer);
            if (writer->types[column] == REAL_COLUMN) parse_number(cell, &writer->values[i].real);
            writer->cells[i] = skip_cells(cell, 1);
        }
        hid_t type = type_of(writer->types[column]);
        bool written =
            write_slab(writer->datasets[frame->numbers + column], false, rows, type, writer->values);
        H5Tclose(type);
        if (!written) return false;
    }
    return true;
}

bool h5_write_rows(struct h5_writer *writer, const struct rows *rows)
{
    const struct job *job = writer->job;
    errno = 0;
    bool written = rows->first > 0 || write_frame_header(writer, rows);
    for (int column = 0; written && column < job->frame.numbers; column += width_of(job, column))
        written = write_numbers(writer, rows, column);
    return (written && (rows->frame > 0 || write_texts(writer, rows))) || failed(writer->name);
}

bool h5_finish(struct h5_writer *writer)
{
    errno = 0;
    bool flushed = H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0;
    bool closed = (H5Fclose(writer->file) >= 0 && flushed) || failed(writer->name);
    free(writer);
    return closed;
}
