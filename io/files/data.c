#include "io/files/data.h"

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/files/formats.h"

kdk_data *kdkio_read_data(const char *path)
{
    kdk_io_reserve_standard_descriptors();
    SCOPED(close_stream) FILE *file = fopen(path, "rbe");
    const struct format *format =
        file || fail_file("cannot read %s: %m", path) ? kdkio_format_to_read(path) : NULL;
    struct data *data = format ? kdkio_data_create(path) : NULL;
    if (data && format->read_data(data, file)) return &data->view;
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
