#include "io/h5md/column.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/digits.h"

enum { NAME_SIZE = 256, LONGEST_FIXED_TEXT = 65536 };

/* How a column's values are held in memory. */
struct holding {
    H5T_class_t class;
    hid_t type;
    size_t size;
    bool is_unsigned, is_pointer;
    int digits; /* of a real that is narrower than a double, else 0 */
};

/* Closes the stored type. */
static struct holding choose_holding(hid_t stored)
{
    struct holding holding = {.class = H5Tget_class(stored)};
    if (holding.class == H5T_INTEGER) {
        holding.is_unsigned = H5Tget_sign(stored) == H5T_SGN_NONE;
        holding.type = H5Tcopy(holding.is_unsigned ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64);
    } else if (holding.class == H5T_FLOAT) {
        holding.digits = H5Tget_size(stored) < sizeof(double) ? 9 : 0;
        holding.type = H5Tcopy(H5T_NATIVE_DOUBLE);
    } else {
        holding.is_pointer = H5Tis_variable_str(stored) > 0;
        holding.type = H5Tget_native_type(stored, H5T_DIR_DEFAULT);
    }
    holding.size = H5Tget_size(holding.type);
    H5Tclose(stored);
    return holding;
}

static bool append_cell(const struct holding *holding, const void *value, struct buffer *cells)
{
    char text[NAME_SIZE] = "";
    if (holding->is_pointer) {
        const char *pointer = *(char *const *)value;
        return kdkio_buffer_append_string(cells, pointer ? pointer : "");
    }
    if (holding->class == H5T_STRING)
        return kdkio_buffer_append(cells, value, strnlen(value, holding->size)) &&
               kdkio_buffer_append_string(cells, "");
    if (holding->class == H5T_ENUM)
        H5Tenum_nameof(holding->type, value, text, sizeof text - 1);
    else if (holding->class == H5T_INTEGER)
        snprintf(text, sizeof text, holding->is_unsigned ? "%" PRIu64 : "%" PRId64, *(const int64_t *)value);
    else if (holding->digits)
        kdkio_write_digits(text, *(const double *)value, holding->digits);
    else
        kdk_io_format_number(text, *(const double *)value);
    return kdkio_buffer_append_string(cells, text);
}

static bool is_readable(const struct holding *holding)
{
    bool known = holding->class == H5T_INTEGER || holding->class == H5T_FLOAT || holding->class == H5T_ENUM ||
                 holding->class == H5T_STRING;
    return known && holding->size <= LONGEST_FIXED_TEXT;
}

bool kdkio_h5_holds_cells(const struct h5_element *column)
{
    struct holding holding = choose_holding(H5Dget_type(column->dataset));
    H5Tclose(holding.type);
    return is_readable(&holding);
}

/* Frees the values and the holding. After a failed read the values are raw bytes, not pointers to free. */
static bool append_cells(const struct holding *holding, char *values, bool read, size_t count,
                         struct buffer *cells)
{
    bool appended = read;
    for (size_t i = 0; read && i < count; i++) {
        void *value = values + i * holding->size;
        appended = appended && append_cell(holding, value, cells);
        if (holding->is_pointer) H5free_memory(*(char **)value);
    }
    free(values);
    H5Tclose(holding->type);
    return appended;
}

bool kdkio_h5_read_cells(const struct h5_element *column, const struct rows *rows, struct buffer *cells)
{
    struct holding holding = choose_holding(H5Dget_type(column->dataset));
    char *values = kdkio_allocate(rows->count, holding.size);
    bool read = values && kdkio_h5_read_values(column, rows, holding.type, values);
    return append_cells(&holding, values, read, rows->count, cells);
}

bool kdkio_h5_read_attribute_cells(hid_t object, const char *name, size_t count, struct buffer *cells)
{
    hid_t attribute = kdkio_h5_open_attribute(object, name, count);
    if (attribute < 0) return false;
    struct holding holding = choose_holding(H5Aget_type(attribute));
    char *values = is_readable(&holding) ? kdkio_allocate(count, holding.size) : NULL;
    bool read = values && H5Aread(attribute, holding.type, values) >= 0;
    H5Aclose(attribute);
    return append_cells(&holding, values, read, count, cells);
}
