#include "io/files/data.h"

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/files/formats.h"
#include "io/table/schema.h"

static bool fail_again(kdk_status status)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", kdk_io_error_message());
    return fail_with(status, "%s", message);
}

/* The snapshots of one body, as the arrays t, x, y and z. */
static bool read_trajectory(struct data *data)
{
    const char *path = data->view.origin;
    kdk_table *run;
    kdk_status status = kdk_table_open(&run, path, NULL, KDK_ALL_FRAMES);
    if (status) return fail_again(status);
    const kdk_table_info *info = kdk_table_describe(run);
    if (info->bodies != 1 || info->frames < 2 || info->dimension > 3)
        fail("%s has %zu snapshots of %zu bodies; a path takes two or more of one body in space", path,
             info->frames, info->bodies);
    if (kdk_table_find(run, REFERENCE_FRAME_COLUMN) >= 0)
        fail("%s is in the turning frame, and a path must be inertial", path);
    for (int axis = -1; !status && !kdkio_has_failed() && axis < info->dimension; axis++) {
        const int column = axis < 0 ? kdk_table_find(run, "t") : axis;
        const char *unit = column < 0 ? NULL : info->units[column];
        double *values =
            kdkio_data_add(data, (const char *[]){"t", "x", "y", "z"}[axis + 1], unit, 1, &info->frames);
        for (size_t frame = 0; values && !status && frame < info->frames; frame++)
            status = axis < 0 ? kdk_table_time(run, frame, &values[frame])
                              : kdk_table_numbers(run, frame, 0, 1, 1, &axis, &values[frame]);
    }
    kdk_table_close(run);
    return status ? fail_again(status) : !kdkio_has_failed();
}

kdk_data *kdkio_read_data(const char *path)
{
    kdk_io_reserve_standard_descriptors();
    SCOPED(close_stream) FILE *file = fopen(path, "rbe");
    const struct format *format =
        file || fail_errno("cannot read %s", path) ? kdkio_format_to_read(path) : NULL;
    struct data *data = format ? kdkio_data_create(path) : NULL;
    if (data && format->read_data(data, file) && (data->view.count || read_trajectory(data)))
        return &data->view;
    kdk_data_free((kdk_data *)data);
    return NULL;
}

kdk_status kdk_data_read(kdk_data **data, const char *path)
{
    if (given(data && path)) *data = kdkio_read_data(path);
    return kdkio_conclude();
}

static bool can_write(const kdk_data *data, const char *path)
{
    bool sound = data->origin && data->count && data->arrays;
    for (const kdk_array *array = data->arrays; sound && array < data->arrays + data->count; array++)
        sound = array->name && array->values && array->rank >= 1 && array->rank <= KDK_MAX_TABLE_AXES;
    return (sound || fail_usage("a table needs an origin, and named arrays of 1 to 3 axes")) &&
           (!kdkio_is_standard_stream(path) || fail_usage("a table is written to a .csv or .h5 file, not -"));
}

kdk_status kdk_data_write_with_units(const kdk_data *data, const char *const *units, const char *path)
{
    const struct format *format =
        given(data && path) && can_write(data, path) ? kdkio_format_to_write(path) : NULL;
    kdk_atomic_file *destination = format ? kdkio_atomic_file_open(path) : NULL;
    if (destination && format->write_data(destination, data, units)) kdkio_atomic_file_commit(destination);
    kdk_atomic_file_close(destination);
    return kdkio_conclude();
}

kdk_status kdk_data_write(const kdk_data *data, const char *path)
{
    return kdk_data_write_with_units(data, NULL, path);
}
