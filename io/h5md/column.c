#include "io/h5md/column.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/digits.h"

enum { NAME_SIZE = 256, LONGEST_FIXED_TEXT = 65536 };

/* How a column's values are held in memory. */
struct memory_type {
    H5T_class_t class;
    hid_t type;
    size_t size;
    bool is_unsigned, is_pointer;
    int digits; /* of a real that is narrower than a double, else 0 */
};

/* Closes the stored type. */
static struct memory_type memory_type_of(hid_t stored)
{
    struct memory_type memory = {.class = H5Tget_class(stored)};
    if (memory.class == H5T_INTEGER) {
        memory.is_unsigned = H5Tget_sign(stored) == H5T_SGN_NONE;
        memory.type = H5Tcopy(memory.is_unsigned ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64);
    } else if (memory.class == H5T_FLOAT) {
        memory.digits = H5Tget_size(stored) < sizeof(double) ? 9 : 0;
        memory.type = H5Tcopy(H5T_NATIVE_DOUBLE);
    } else {
        memory.is_pointer = H5Tis_variable_str(stored) > 0;
        memory.type = H5Tget_native_type(stored, H5T_DIR_DEFAULT);
    }
    memory.size = H5Tget_size(memory.type);
    H5Tclose(stored);
    return memory;
}

static bool append_cell(const struct memory_type *memory, const void *value, struct buffer *cells)
{
    char text[NAME_SIZE] = "";
    if (memory->is_pointer) {
        const char *pointer = *(char *const *)value;
        return kdkio_buffer_append_string(cells, pointer ? pointer : "");
    }
    if (memory->class == H5T_STRING)
        return kdkio_buffer_append(cells, value, strnlen(value, memory->size)) &&
               kdkio_buffer_append_string(cells, "");
    if (memory->class == H5T_ENUM)
        H5Tenum_nameof(memory->type, value, text, sizeof text - 1);
    else if (memory->class == H5T_INTEGER)
        snprintf(text, sizeof text, memory->is_unsigned ? "%" PRIu64 : "%" PRId64, *(const int64_t *)value);
    else if (memory->digits)
        kdkio_write_digits(text, *(const double *)value, memory->digits);
    else
        kdk_io_format_number(text, *(const double *)value);
    return kdkio_buffer_append_string(cells, text);
}

static bool is_readable(const struct memory_type *memory)
{
    bool known = memory->class == H5T_INTEGER || memory->class == H5T_FLOAT || memory->class == H5T_ENUM ||
                 memory->class == H5T_STRING;
    return known && memory->size <= LONGEST_FIXED_TEXT;
}

bool kdkio_h5_holds_cells(const struct h5_element *column)
{
    struct memory_type memory = memory_type_of(H5Dget_type(column->dataset));
    H5Tclose(memory.type);
    return is_readable(&memory);
}

/* Frees the values and the type. After a failed read the values are raw bytes, not pointers to free. */
static bool append_cells(const struct memory_type *memory, char *values, bool read, size_t count,
                         struct buffer *cells)
{
    bool appended = read;
    for (size_t i = 0; read && i < count; i++) {
        void *value = values + i * memory->size;
        appended = appended && append_cell(memory, value, cells);
        if (memory->is_pointer) H5free_memory(*(char **)value);
    }
    free(values);
    H5Tclose(memory->type);
    return appended;
}

bool kdkio_h5_read_cells(const struct h5_element *column, const struct rows *rows, struct buffer *cells)
{
    struct memory_type memory = memory_type_of(H5Dget_type(column->dataset));
    char *values = kdkio_allocate(rows->count, memory.size);
    bool read = values && kdkio_h5_read_values(column, rows, memory.type, values);
    return append_cells(&memory, values, read, rows->count, cells);
}

bool kdkio_h5_read_attribute_cells(hid_t object, const char *name, size_t count, struct buffer *cells)
{
    hid_t attribute = kdkio_h5_open_attribute(object, name, count);
    if (attribute < 0) return false;
    struct memory_type memory = memory_type_of(H5Aget_type(attribute));
    char *values = is_readable(&memory) ? kdkio_allocate(count, memory.size) : NULL;
    bool read = values && H5Aread(attribute, memory.type, values) >= 0;
    H5Aclose(attribute);
    return append_cells(&memory, values, read, count, cells);
}
