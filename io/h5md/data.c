#include "io/h5md/data.h"

#include <errno.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"
#include "io/h5md/metadata.h"
#include "io/h5md/objects.h"
#include "io/h5md/storage.h"

struct data_reader {
    struct data *data;
    struct input input; /* for its name */
    double numbers;     /* so far */
    bool only_counts;
};

/* Skips text, single numbers, and arrays of too many axes. */
static bool read_array(struct data_reader *reader, hid_t root, const char *name)
{
    const char *file = reader->input.name;
    SCOPED(kdkio_h5_close_element) struct h5_element array;
    if (!kdkio_h5_find_element(&reader->input, root, name, &array)) return false;
    if (array.rank < 1 || array.rank > KDK_MAX_TABLE_AXES || !array.has_numbers) return true;
    size_t shape[KDK_MAX_TABLE_AXES];
    double size = 1;
    for (int i = 0; i < array.rank; i++) size *= (double)(shape[i] = array.shape[i]);
    /* The axes are no part of a table's size. */
    if (reader->only_counts)
        return (reader->numbers += size) <= KDK_MAX_TABLE_SIZE + KDK_MAX_TABLE_AXES * KDK_MAX_TABLE_POINTS ||
               fail("%s: with %s it has %.0f numbers; a table has at most %d", file, name, reader->numbers,
                    KDK_MAX_TABLE_SIZE);

    char unit[KDK_UNIT_SIZE];
    if (!kdkio_h5_ready_element(&array, NULL) || !kdkio_h5_read_unit(&array, unit)) return false;
    if (!kdkio_h5_is_written(array.dataset, false, 0))
        return fail("%s: %s has a gap: some of its values were never written", file, name);
    double *values = kdkio_data_add(reader->data, name, unit, (size_t)array.rank, shape);
    return values &&
           kdkio_h5_read_values(&array, (struct rows){.count = shape[0]}, H5T_NATIVE_DOUBLE, values);
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    struct data_reader *reader = context;
    if (link->type != H5L_TYPE_HARD && link->type != H5L_TYPE_SOFT)
        return fail("%s: %s is a link to another file; copy it in", reader->input.name, name) ? 0 : -1;
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    if (object < 0 && kdkio_h5_is_too_new(reader->input.name)) return -1;
    const bool is_array = H5Iget_type(object) == H5I_DATASET;
    return H5Oclose(object) >= 0 && (!is_array || read_array(reader, group, name)) ? 0 : -1;
}

bool kdkio_h5_read_data(struct data *data, FILE *stream)
{
    (void)stream;
    const char *name = data->view.origin;
    SCOPED_ID file = kdkio_h5_open_file(name), root = H5Gopen2(file, "/", H5P_DEFAULT);
    if (file < 0) return fail("%s is not an HDF5 file, or it is damaged", name);
    struct data_reader reader = {data, .input.name = name};
    for (int pass = 0; pass < 2; pass++) {
        reader.only_counts = pass == 0;
        if (H5Literate(root, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link, &reader) < 0)
            return kdkio_h5_damaged(name);
    }
    return data->view.count || H5Lexists(root, "particles", H5P_DEFAULT) > 0 ||
           fail("%s has no array of numbers in its root group", name);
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
    return errno ? fail_errno("cannot write %s", destination->name)
                 : fail("cannot write %s: HDF5 refuses the name of an array", destination->name);
}
