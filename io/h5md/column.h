/* Reads integers, reals, names or text as cells. */
#pragma once

#include "io/h5md/element.h"

bool kdkio_h5_holds_cells(const struct h5_element *column);
/* These append to the cells. The second is false unless the attribute has so many values. */
bool kdkio_h5_read_cells(const struct h5_element *column, struct rows rows, struct buffer *cells);
bool kdkio_h5_read_attribute_cells(hid_t object, const char *name, size_t count, struct buffer *cells);
/* The attribute of H5MD's module for units; "" if the element has none. */
bool kdkio_h5_read_unit(const struct h5_element *element, char unit[KDK_UNIT_SIZE]);
bool kdkio_h5_read_datatype(const struct h5_element *element, bool is_ours, struct schema *schema,
                            int column);
