/* What reading and writing H5MD share. docs/h5md.md gives the layout. */
#ifndef IO_H5MD_COMMON_H
#define IO_H5MD_COMMON_H

#include <hdf5.h>

#include "io/table/rows.h"

enum { H5_FORMAT_VERSION = 1 };

#define H5_SETTINGS "/parameters/kickdrift"
#define H5_COLUMNS "/kickdrift/columns"

/* A file access list whose file closes with all that is open in it. The caller closes the list. */
hid_t kdkio_h5_file_access(void);
/* Variable-length UTF-8. The caller closes it. */
hid_t kdkio_h5_text_type(void);

/* The rows of one frame in a dataset of the shape [frame][body][axis], where frame and axis may be absent. */
struct h5_slab {
    hid_t file_space, memory_space;
};
struct h5_slab kdkio_h5_select(hid_t dataset, bool per_frame, const struct rows *rows);
void kdkio_h5_deselect(struct h5_slab slab);

/* A column's name as a link's: '/', '%' and a leading '.' become %XX. The caller frees it. */
char *kdkio_h5_escape(const char *name);
void kdkio_h5_unescape(char *name);

#endif
