#include "io/h5md/column.h"

#include <inttypes.h>
#include <string.h>

#include "io/base/digits.h"
#include "io/base/failure.h"

enum { NAME_SIZE = 256, LONGEST_FIXED_TEXT = 65536 };

/* The type in which values are read, or 0 if they make no cells. */
static hid_t memory_type_of(hid_t stored)
{
    switch (H5Tget_class(stored)) {
    case H5T_INTEGER:
        return H5Tcopy(H5Tget_sign(stored) == H5T_SGN_NONE ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64);
    case H5T_FLOAT: return H5Tcopy(H5T_NATIVE_DOUBLE);
    case H5T_ENUM:
    case H5T_STRING:
        return H5Tget_size(stored) <= LONGEST_FIXED_TEXT ? H5Tget_native_type(stored, H5T_DIR_DEFAULT) : 0;
    default: return 0;
    }
}

bool kdkio_h5_holds_cells(const struct h5_element *column)
{
    SCOPED_ID stored = H5Dget_type(column->dataset), type = memory_type_of(stored);
    return type > 0;
}

/* As h5py stores NumPy's. */
static bool is_boolean(hid_t type)
{
    return H5Tget_class(type) == H5T_ENUM && H5Tget_nmembers(type) == 2 &&
           H5Tget_member_index(type, "FALSE") >= 0 && H5Tget_member_index(type, "TRUE") >= 0;
}

/* Frees the text that HDF5 allocated. After a failed read the values are raw bytes, and must not come here.
 */
static bool append_cells(hid_t stored, hid_t type, const void *values, size_t count, struct buffer *cells)
{
    const H5T_class_t class = H5Tget_class(type);
    const size_t size = H5Tget_size(type);
    const bool by_pointer = H5Tis_variable_str(type) > 0, is_narrow = H5Tget_size(stored) < sizeof(double),
               is_unsigned = class == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE,
               holds_booleans = is_boolean(type);
    for (size_t i = 0; i < count; i++) {
        const void *value = (const char *)values + i * size;
        char text[NAME_SIZE] = "", *pointer = by_pointer ? *(char *const *)value : NULL;
        if (class == H5T_ENUM)
            H5Tenum_nameof(type, value, text, sizeof text - 1);
        else if (class == H5T_INTEGER)
            snprintf(text, sizeof text, is_unsigned ? "%" PRIu64 : "%" PRId64, *(const int64_t *)value);
        else if (class == H5T_FLOAT && is_narrow)
            kdkio_write_digits(text, *(const double *)value, 9);
        else if (class == H5T_FLOAT)
            kdk_io_format_number(text, *(const double *)value);
        else if (!by_pointer)
            kdkio_buffer_append(cells, value, strnlen(value, size));
        if (holds_booleans && *text) snprintf(text, sizeof text, *text == 'T' ? "True" : "False");
        kdkio_buffer_append_string(cells, pointer ? pointer : text);
        if (pointer) H5free_memory(pointer);
    }
    return !kdkio_has_failed();
}

bool kdkio_h5_read_cells(const struct h5_element *column, struct rows rows, struct buffer *cells)
{
    SCOPED_ID stored = H5Dget_type(column->dataset), type = memory_type_of(stored);
    SCOPED(free_memory) void *values = kdkio_allocate(rows.count, H5Tget_size(type));
    return values && kdkio_h5_read_values(column, rows, type, values) &&
           append_cells(stored, type, values, rows.count, cells);
}

bool kdkio_h5_read_attribute_cells(hid_t object, const char *name, size_t count, struct buffer *cells)
{
    SCOPED_ID attribute = kdkio_h5_open_attribute(object, name, count), stored = H5Aget_type(attribute),
              type = memory_type_of(stored);
    SCOPED(free_memory) void *values = type > 0 ? kdkio_allocate(count, H5Tget_size(type)) : NULL;
    return values && H5Aread(attribute, type, values) >= 0 &&
           append_cells(stored, type, values, count, cells);
}

bool kdkio_h5_read_unit(const struct h5_element *element, char unit[KDK_UNIT_SIZE])
{
    SCOPED(kdkio_buffer_free) struct buffer text = {0};
    const htri_t exists = element->dataset ? H5Aexists(element->dataset, "unit") : 0;
    const bool read = exists > 0 && kdkio_h5_read_attribute_cells(element->dataset, "unit", 1, &text);
    snprintf(unit, KDK_UNIT_SIZE, "%s", read ? text.bytes : "");
    return exists == 0 || read ||
           fail("%s has an attribute unit that is damaged, or is not one text", element->input->name);
}

/* Our own files hold numbers with gaps as text, so there only the attribute says that a column is text. */
bool kdkio_h5_read_datatype(const struct h5_element *element, bool is_ours, struct schema *schema, int column)
{
    SCOPED(kdkio_buffer_free) struct buffer text = {0};
    SCOPED_ID type = H5Dget_type(element->dataset);
    const H5T_class_t class = H5Tget_class(type);
    const char *datatype = is_boolean(type)                  ? "bool"
                           : class == H5T_FLOAT              ? "float64"
                           : class == H5T_STRING && !is_ours ? "string"
                                                             : NULL;
    if (is_ours && kdkio_h5_read_attribute_cells(element->dataset, "datatype", 1, &text))
        datatype = text.bytes;
    return kdkio_schema_set_datatype(schema, column, datatype);
}
