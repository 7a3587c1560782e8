/* What reading and writing H5MD share. docs/h5md.md gives the layout. */
#pragma once

#include <hdf5.h>

#include "io/base/buffer.h"
#include "io/table/rows.h"

enum { H5_FORMAT_VERSION = 1 };

#define H5_SETTINGS "/parameters/kickdrift"
#define H5_COLUMNS "/kickdrift/columns"

static inline void close_id(const hid_t *id)
{
    if (*id > 0) H5Idec_ref(*id);
}

/* The type of an id of any kind that is closed when the block ends. */
#define SCOPED_ID SCOPED(close_id) const hid_t

/* A file access list. The caller closes it. */
hid_t kdkio_h5_file_access(void);
/* For reading. The file stays open until all that was opened in it is closed. */
hid_t kdkio_h5_open_file(const char *path);
/* Whether HDF5's last call met a format that it does not know yet. If so, records that failure. */
bool kdkio_h5_is_too_new(const char *name);
/* Records that failure. */
bool kdkio_h5_damaged(const char *name);

/* Negative unless the attribute has so many values. */
hid_t kdkio_h5_open_attribute(hid_t object, const char *name, size_t count);
/* Leaves the value alone unless the attribute is one number. False if the object is damaged. */
bool kdkio_h5_read_number(hid_t object, const char *name, double *value);

/* Text of that size, or H5T_VARIABLE. HDF5's label for bytes of no known encoding is ASCII. The caller closes
 * the type. */
hid_t kdkio_h5_text_type(size_t size, bool is_utf8);

/* Writes `from`, or else reads into `to`, the rows of one frame in a dataset of the shape
 * [frame][body][axis], where frame and axis may be absent. */
bool kdkio_h5_transfer(hid_t dataset, bool per_frame, struct rows rows, hid_t type, const void *from,
                       void *to);

/* A column's name as a link's: '/', '%' and a leading '.' become %XX. The caller frees it. */
char *kdkio_h5_escape(const char *name);
void kdkio_h5_unescape(char *name);
