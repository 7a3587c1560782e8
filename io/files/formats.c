#include "io/files/formats.h"

#include "config.h"

#include <limits.h>

#include <zlib.h>

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/csv/writer.h"
#include "io/h5md/writer.h"
#include "platform/platform.h"

const struct format *kdkio_format_to_read(const char *path)
{
    if (!kdkio_has_extension(path, ".h5") && !kdkio_has_extension(path, ".h5md") &&
        !kdkio_has_extension(path, ".hdf5"))
        return kdkio_has_extension(path, ".ecsv") ? &kdkio_ecsv_format : &kdkio_csv_format;
#ifdef HAVE_HDF5
    return &kdkio_h5md_format;
#else
    fail("cannot use %s: this kickdrift was built without HDF5; use .csv, or install libhdf5-dev and build "
         "it again",
         path);
    return NULL;
#endif
}

const struct format *kdkio_format_to_write(const char *path)
{
    const struct format *format = kdkio_format_to_read(path);
    if (format != &kdkio_csv_format || kdkio_is_standard_stream(path) || kdkio_has_extension(path, ".csv"))
        return format;
    fail_usage("cannot tell the format of %s; end its name with .csv, .ecsv or .h5, or use - for CSV on "
               "standard output",
               path);
    return NULL;
}

static read_count read_gzip(void *file, char *bytes, read_size size)
{
    int error;
    const int count = gzread(file, bytes, size < INT_MAX ? (unsigned)size : INT_MAX);
    const char *reason = gzerror(file, &error);
    return error == Z_OK || fail("cannot unpack %s", reason) ? count : -1;
}

static int close_gzip(void *file)
{
    return gzclose(file) == Z_OK ? 0 : EOF;
}

static FILE *open_to_read(const char *path)
{
    if (!kdkio_has_extension(path, ".gz")) return fopen(path, "rbe");
    gzFile packed = gzopen(path, "rbe");
    FILE *file = packed ? open_reader(packed, read_gzip, close_gzip) : NULL;
    if (packed && !file) gzclose(packed);
    return file;
}

bool kdkio_input_open(struct input *input, const char *path, const struct options *options, bool all_frames)
{
    kdk_io_reserve_standard_descriptors();
    bool piped = kdkio_is_standard_stream(path);
    *input = (struct input){
        .name = piped ? "standard input" : path, .options = options, .wants_all_frames = all_frames};
    FILE *file = piped ? stdin : open_to_read(path);
    if (!file) return fail_errno("cannot read %s", path);
    const struct format *format = kdkio_format_to_read(path);
    const bool is_text = format == &kdkio_csv_format || format == &kdkio_ecsv_format;
    bool opened = format &&
                  (!options->header || is_text ||
                   fail_conflict("`header` is for files of text, and %s is read as H5MD", input->name)) &&
                  (!options->group || !is_text ||
                   fail_conflict("`group` is for H5MD files, and %s is read as CSV", input->name)) &&
                  format->open(input, file);
    if (!piped) fclose(file);
    return opened && (input->count || fail("%s has no bodies", input->name));
}
