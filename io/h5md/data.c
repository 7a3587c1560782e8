#include "io/h5md/data.h"

#include <errno.h>
#include <stdlib.h>

#include "io/base/failure.h"
#include "io/h5md/metadata.h"
#include "io/h5md/objects.h"
#include "io/h5md/storage.h"
#include "io/h5md/units.h"

struct data_reader {
    struct data *data;
    struct input input; /* for its name */
    double numbers;     /* so far */
    bool only_counts;
};

static bool holds_numbers(hid_t dataset)
{
    hid_t type = H5Dget_type(dataset);
    H5T_class_t kind = H5Tget_class(type);
    H5Tclose(type);
    return kind == H5T_INTEGER || kind == H5T_FLOAT;
}

static bool count_array(struct data_reader *reader, const char *name, int rank, const hsize_t *shape)
{
    const char *file = reader->input.name;
    double size = 1;
    for (int i = 0; i < rank; i++) size *= (double)shape[i];
    /* The axes are no part of a table's size. */
    return (reader->numbers += size) <= KDK_MAX_TABLE_SIZE + KDK_MAX_TABLE_AXES * KDK_MAX_TABLE_POINTS ||
           fail("%s: with %s it has %.0f numbers; a table has at most %d", file, name, reader->numbers,
                KDK_MAX_TABLE_SIZE);
}

/* Skips text, single numbers, and arrays of too many axes. */
static bool read_array(struct data_reader *reader, const char *name, hid_t *dataset)
{
    hsize_t extent[H5S_MAX_RANK];
    hid_t space = H5Dget_space(*dataset);
    int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    bool is_empty = H5Sget_simple_extent_npoints(space) == 0;
    H5Sclose(space);
    if (rank < 1 || rank > KDK_MAX_TABLE_AXES || is_empty || !holds_numbers(*dataset)) return true;
    if (reader->only_counts) return count_array(reader, name, rank, extent);

    const char *file = reader->input.name;
    if (!kdkio_h5_ready_dataset(&reader->input, name, false, dataset)) return false;
    if (!kdkio_h5_is_written(*dataset, false, 0))
        return fail("%s: %s has a gap: some of its values were never written", file, name);
    size_t shape[KDK_MAX_TABLE_AXES];
    for (int i = 0; i < rank; i++) shape[i] = extent[i];
    char unit[KDK_UNIT_SIZE];
    if (!kdkio_h5_read_unit(&reader->input, *dataset, unit)) return false;
    double *values = kdkio_data_add(reader->data, name, unit, (size_t)rank, shape);
    return values && (H5Dread(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 ||
                      kdkio_h5_damaged(file));
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    struct data_reader *reader = context;
    if (link->type != H5L_TYPE_HARD && link->type != H5L_TYPE_SOFT)
        return fail("%s: %s is a link to another file; copy it in", reader->input.name, name) ? 0 : -1;
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    bool read = object >= 0 && (H5Iget_type(object) != H5I_DATASET || read_array(reader, name, &object));
    H5Oclose(object);
    return read ? 0 : -1;
}

static bool visit_root(struct data_reader *reader, hid_t file, bool only_counts)
{
    reader->only_counts = only_counts;
    hid_t root = H5Gopen2(file, "/", H5P_DEFAULT);
    bool visited = H5Literate(root, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link, reader) >= 0;
    H5Gclose(root);
    return visited || kdkio_h5_damaged(reader->input.name);
}

bool kdkio_h5_read_data(struct data *data, FILE *stream)
{
    (void)stream;
    struct data_reader *reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return false;
    reader->data = data;
    reader->input.name = data->view.origin;
    hid_t file = kdkio_h5_open_file(data->view.origin);
    bool read = (file >= 0 || fail("%s is not an HDF5 file, or it is damaged", data->view.origin)) &&
                visit_root(reader, file, true) && visit_root(reader, file, false) &&
                (data->view.count ||
                 fail("%s has no array of numbers in its root group; write a run as CSV to use it as a path",
                      data->view.origin));
    H5Fclose(file);
    free(reader);
    return read;
}

/* One chunk for each plane, under a checksum. */
static bool write_array(hid_t file, const kdk_array *array, const char *unit)
{
    hsize_t shape[KDK_MAX_TABLE_AXES];
    for (size_t i = 0; i < array->rank; i++) shape[i] = array->shape[i];
    hid_t dataset = kdkio_h5_make_dataset(file, array->name, H5T_IEEE_F64LE,
                                          array->rank == KDK_MAX_TABLE_AXES, (int)array->rank, shape);
    bool written = H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->values) >= 0 &&
                   kdkio_h5_write_unit(dataset, unit);
    return H5Dclose(dataset) >= 0 && written;
}

bool kdkio_h5_write_data(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units)
{
    errno = 0;
    hid_t file = kdkio_h5_make_file(destination->partial);
    bool written = true;
    for (size_t i = 0; written && i < data->count; i++)
        written = write_array(file, &data->arrays[i], units ? units[i] : NULL);
    if (H5Fclose(file) >= 0 && written) return true;
    return errno ? fail_file("cannot write %s: %m", destination->name)
                 : fail("cannot write %s: HDF5 refuses the name of an array", destination->name);
}
