/* The groups and attributes of an H5MD file that say what it holds and how it was made. */
#ifndef CLI_H5_METADATA_H
#define CLI_H5_METADATA_H

#include "cli/h5.h"
#include "cli/job.h"

/* These give a negative id on failure. They record no times, so that equal runs give equal files. */
hid_t h5_make_group(hid_t parent, const char *name);
hid_t h5_make_dataset(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *shape);

bool h5_describe_run(hid_t file, const struct job *job);
bool h5_describe_box(hid_t box, const struct job *job);

#endif
