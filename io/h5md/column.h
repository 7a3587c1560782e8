/* Reads integers, reals, names or text as cells. */
#ifndef IO_H5MD_COLUMN_H
#define IO_H5MD_COLUMN_H

#include "io/base/buffer.h"
#include "io/h5md/element.h"

bool kdkio_h5_holds_cells(const struct h5_element *column);
/* These append to the cells. The second is false unless the attribute has so many values. */
bool kdkio_h5_read_cells(const struct h5_element *column, const struct rows *rows, struct buffer *cells);
bool kdkio_h5_read_attribute_cells(hid_t object, const char *name, size_t count, struct buffer *cells);

#endif
