/* Stands in for the H5MD reader and writer in a build without HDF5. */
#include "cli/output.h"
#include "cli/report.h"

bool h5_available(const char *path)
{
    return fail("cannot use %s: this kickdrift was built without HDF5; use .csv, or install libhdf5-dev and "
                "build it again",
                path);
}

bool h5_input_open(struct input *input)
{
    return h5_available(input->name);
}

struct h5_writer *h5_create(const struct replacement *file, const struct job *job,
                            const enum column_type *types)
{
    (void)job, (void)types;
    h5_available(file->name);
    return NULL;
}

bool h5_write_rows(struct h5_writer *writer, const struct rows *rows)
{
    (void)writer, (void)rows;
    return false;
}

bool h5_finish(struct h5_writer *writer)
{
    (void)writer;
    return false;
}
