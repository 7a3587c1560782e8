/* The groups and attributes of an H5MD file that say what it holds and how it was made. */
#ifndef IO_H5MD_METADATA_H
#define IO_H5MD_METADATA_H

#include "io/h5md/common.h"
#include "io/table/contents.h"

/* These give a negative id on failure. They record no times, so that equal runs give equal files. */
hid_t kdkio_h5_make_group(hid_t parent, const char *name);
hid_t kdkio_h5_make_dataset(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *shape);

bool kdkio_h5_describe_run(hid_t file, const struct contents *contents);
bool kdkio_h5_describe_box(hid_t box, const struct contents *contents);

#endif
