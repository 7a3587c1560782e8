#include "io/h5md/common.h"

#include <string.h>

#include "io/base/failure.h"

enum { ESCAPE_LENGTH = 3 };

hid_t kdkio_h5_file_access(void)
{
    /* HDF5 crashes at exit if it has failed to close a file, as on a full disk. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* A file being written has our own lock, and no other is ever written in place. */
    H5Pset_file_locking(access, false, true);
    return access;
}

hid_t kdkio_h5_open_file(const char *path)
{
    SCOPED_ID access = kdkio_h5_file_access();
    /* A data file never causes code to load, and HDF5's filter plugins are code. */
    H5PLset_loading_state(0);
    return H5Fopen(path, H5F_ACC_RDONLY, access);
}

static herr_t find_version_error(unsigned depth, const H5E_error2_t *error, void *found)
{
    (void)depth;
    *(bool *)found |= error->desc && strstr(error->desc, "version") && strstr(error->desc, "message");
    return 0;
}

bool kdkio_h5_is_too_new(const char *name)
{
    bool found = false;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, find_version_error, &found);
    if (found)
        fail("cannot read %s: it seems to be in a format newer than this HDF5, %d.%d; write it without "
             "libver=\"latest\", or convert it with the writer's h5repack --high=2",
             name, H5_VERS_MAJOR, H5_VERS_MINOR);
    return found;
}

bool kdkio_h5_damaged(const char *name)
{
    return fail("cannot read %s: the file is damaged, or uses a filter that this HDF5 lacks", name);
}

hid_t kdkio_h5_open_attribute(hid_t object, const char *name, size_t count)
{
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool fits = H5Sget_simple_extent_npoints(space) == (hssize_t)count;
    return fits && H5Iinc_ref(attribute) > 0 ? attribute : H5I_INVALID_HID;
}

bool kdkio_h5_read_number(hid_t object, const char *name, double *value)
{
    SCOPED_ID attribute = kdkio_h5_open_attribute(object, name, 1);
    if (attribute < 0) return H5Aexists(object, name) >= 0;
    H5Aread(attribute, H5T_NATIVE_DOUBLE, value);
    return true;
}

hid_t kdkio_h5_text_type(size_t size, bool is_utf8)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, is_utf8 ? H5T_CSET_UTF8 : H5T_CSET_ASCII);
    return type;
}

bool kdkio_h5_transfer(hid_t dataset, bool per_frame, struct rows rows, hid_t type, const void *from,
                       void *to)
{
    SCOPED_ID stored = H5Dget_space(dataset);
    hsize_t start[H5S_MAX_RANK] = {rows.frame}, count[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(stored, count, NULL);
    count[0] = 1;
    start[per_frame] = rows.first;
    count[per_frame] = rows.count;
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, count, NULL);
    SCOPED_ID memory = H5Screate_simple(rank, count, NULL);
    return (from ? H5Dwrite(dataset, type, memory, stored, H5P_DEFAULT, from)
                 : H5Dread(dataset, type, memory, stored, H5P_DEFAULT, to)) >= 0;
}

char *kdkio_h5_escape(const char *name)
{
    char *link = kdkio_allocate(strlen(name) + 1, ESCAPE_LENGTH), *end = link;
    for (const char *c = name; link && *c; c++) {
        bool special = *c == '/' || *c == '%' || (*c == '.' && c == name);
        end += snprintf(end, ESCAPE_LENGTH + 1, special ? "%%%02X" : "%c", *c);
    }
    return link;
}

void kdkio_h5_unescape(char *name)
{
    static const char *const escapes[] = {"%2F/", "%25%", "%2E."};
    const char *c = name;
    while (*c) {
        const char *escape = NULL;
        for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
            if (strncmp(c, escapes[i], ESCAPE_LENGTH) == 0) escape = escapes[i];
        *name++ = *(escape ? escape + ESCAPE_LENGTH : c);
        c += escape ? ESCAPE_LENGTH : 1;
    }
    *name = '\0';
}
