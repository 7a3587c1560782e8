#include "io/h5md/storage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/base/paths.h"

enum { DEEPEST_SOURCE = 8, SLOTS_PER_CHUNK = 8, FEWEST_SLOTS = 521 };

/* In bytes. The cache is larger only if one block of rows needs it. */
static const double LARGEST_CACHE = 0x1p30;

struct survey {
    const struct input *input;
    const char *label;
    bool per_frame;
    double bytes, chunks; /* that the cache must hold */
};

static int get_shape(hid_t dataset, hsize_t shape[H5S_MAX_RANK])
{
    SCOPED_ID space = H5Dget_space(dataset);
    return H5Sget_simple_extent_dims(space, shape, NULL);
}

static double count_values(hid_t dataset)
{
    hsize_t shape[H5S_MAX_RANK];
    double values = 1;
    for (int axis = get_shape(dataset, shape) - 1; axis >= 0; axis--) values *= (double)shape[axis];
    return values;
}

static void size_cache(struct survey *survey, hid_t dataset, hid_t creation)
{
    hsize_t shape[H5S_MAX_RANK], chunk[H5S_MAX_RANK];
    int rank = get_shape(dataset, shape);
    if (H5Pget_chunk(creation, H5S_MAX_RANK, chunk) != rank) return;
    SCOPED_ID type = H5Dget_type(dataset);
    /* Text of any length is stored as a reference, which is twice as large as its pointer. */
    double bytes = (double)H5Tget_size(type) * (H5Tis_variable_str(type) > 0 ? 2 : 1), block = 1, frame = 1;
    for (int axis = 0; axis < rank; axis++) {
        bytes *= (double)chunk[axis];
        if (axis < survey->per_frame) continue;
        double across = ceil((double)shape[axis] / (double)chunk[axis]);
        frame *= across;
        block *= axis > survey->per_frame ? across : fmin(across, ceil(BLOCK_ROWS / (double)chunk[axis]) + 1);
    }
    bool is_read_again = survey->input->wants_all_frames && (!survey->per_frame || chunk[0] > 1);
    double chunks = is_read_again && frame * bytes <= LARGEST_CACHE ? frame : block;
    survey->chunks = fmax(survey->chunks, chunks);
    survey->bytes = fmax(survey->bytes, chunks * bytes);
}

static hid_t open_in(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    if (!folder) return H5I_INVALID_HID;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return kdkio_h5_open_file(path);
}

/* Looks where HDF5 does, in its order. */
static hid_t open_source_file(hid_t dataset, const char *name)
{
    char parent[PATH_MAX] = "", real[PATH_MAX], folder[PATH_MAX];
    H5Fget_name(dataset, parent, sizeof parent);
    if (strcmp(name, ".") == 0) return kdkio_h5_open_file(parent);
    hid_t file = H5I_INVALID_HID;
    if (*name == '/') {
        file = kdkio_h5_open_file(name);
        name = strrchr(name, '/') + 1;
    }
    if (file < 0) file = open_in(getenv("HDF5_VDS_PREFIX"), name);
    if (file < 0) file = open_in(kdkio_folder_of(parent, folder), name);
    if (file < 0) file = kdkio_h5_open_file(name);
    if (file < 0 && realpath(parent, real)) file = open_in(kdkio_folder_of(real, folder), name);
    return file;
}

/* In a source's name %b counts the members of a series, and %% is %. Says whether there is a series. */
static bool expand(char name[PATH_MAX], const char *pattern, size_t member)
{
    bool is_series = false;
    size_t used = 0;
    for (const char *c = pattern; *c && used < PATH_MAX - KDK_NUMBER_SIZE; c++) {
        if (*c == '%' && c[1] && *++c == 'b') {
            used += (size_t)snprintf(name + used, KDK_NUMBER_SIZE, "%zu", member);
            is_series = true;
        } else {
            name[used++] = *c;
        }
    }
    name[used] = '\0';
    return is_series;
}

/* Negative for a mapping that grows with its source. */
static double count_mapped(hid_t creation, size_t mapping)
{
    SCOPED_ID space = H5Pget_virtual_vspace(creation, mapping);
    return (double)H5Sget_select_npoints(space);
}

static bool survey_dataset(struct survey *survey, hid_t dataset, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
static bool survey_source(struct survey *survey, hid_t dataset, hid_t creation, size_t mapping, int depth)
{
    char patterns[2][PATH_MAX] = {"", ""}, file_name[PATH_MAX], source_name[PATH_MAX];
    H5Pget_virtual_filename(creation, mapping, patterns[0], PATH_MAX - 1);
    H5Pget_virtual_dsetname(creation, mapping, patterns[1], PATH_MAX - 1);
    for (size_t member = 0;; member++) {
        bool is_series = expand(file_name, patterns[0], member);
        is_series |= expand(source_name, patterns[1], member);
        SCOPED_ID file = open_source_file(dataset, file_name),
                  source = H5Dopen2(file, source_name, H5P_DEFAULT);
        if (source < 0 || count_values(source) < count_mapped(creation, mapping))
            return member > 0 ||
                   fail("%s: %s is a virtual dataset, and its source %s in %s is missing or too short",
                        survey->input->name, survey->label, source_name, file_name);
        const bool sound = survey_dataset(survey, source, depth + 1);
        if (!sound || !is_series) return sound;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
static bool survey_dataset(struct survey *survey, hid_t dataset, int depth)
{
    const char *name = survey->input->name;
    if (depth > DEEPEST_SOURCE)
        return fail("%s: %s is a virtual dataset whose sources go round in a circle, or more than %d deep",
                    name, survey->label, DEEPEST_SOURCE);
    SCOPED_ID creation = H5Dget_create_plist(dataset);
    bool sound = H5Pget_external_count(creation) <= 0 ||
                 fail("%s: %s is in external storage, which could be any file of yours; if you trust it, "
                      "h5repack -l CONTI makes a copy that holds the values",
                      name, survey->label);
    size_t mappings = 0;
    if (H5Pget_layout(creation) == H5D_CHUNKED) size_cache(survey, dataset, creation);
    if (H5Pget_layout(creation) == H5D_VIRTUAL) H5Pget_virtual_count(creation, &mappings);
    for (size_t i = 0; sound && i < mappings; i++) sound = survey_source(survey, dataset, creation, i, depth);
    return sound;
}

bool kdkio_h5_ready_dataset(const struct input *input, const char *label, bool per_frame, hid_t *dataset)
{
    struct survey survey = {input, label, per_frame, 0, 0};
    if (!survey_dataset(&survey, *dataset, 0)) return false;
    if (!survey.chunks) return true;
    SCOPED_ID file = H5Iget_file_id(*dataset), access = H5Pcreate(H5P_DATASET_ACCESS);
    hobj_ref_t place;
    H5Rcreate(&place, *dataset, ".", H5R_OBJECT, H5I_INVALID_HID);
    H5Pset_chunk_cache(access, FEWEST_SLOTS + SLOTS_PER_CHUNK * (size_t)fmin(survey.chunks, 0x1p20),
                       (size_t)fmin(survey.bytes, 0x1p40), 0);
    H5Dclose(*dataset);
    *dataset = H5Rdereference2(file, access, H5R_OBJECT, &place);
    return *dataset >= 0 || kdkio_h5_damaged(input->name);
}

static bool has_chunks(hid_t dataset, hid_t creation, bool per_frame, hsize_t sample)
{
    hsize_t shape[H5S_MAX_RANK], chunk[H5S_MAX_RANK], corner[H5S_MAX_RANK] = {0};
    int rank = get_shape(dataset, shape);
    if (H5Pget_chunk(creation, H5S_MAX_RANK, chunk) != rank || !chunk[0]) return false;
    if (per_frame) corner[0] = sample - sample % chunk[0];
    for (;;) {
        hsize_t size = 0;
        if (H5Dget_chunk_storage_size(dataset, corner, &size) < 0 || !size) return false;
        int axis = rank - 1;
        while (axis >= per_frame && (corner[axis] += chunk[axis]) >= shape[axis]) corner[axis--] = 0;
        if (axis < per_frame) return true;
    }
}

static bool is_all_mapped(hid_t dataset, hid_t creation)
{
    size_t mappings = 0;
    double mapped = 0;
    H5Pget_virtual_count(creation, &mappings);
    for (size_t i = 0; i < mappings; i++) {
        double values = count_mapped(creation, i);
        mapped += values < 0 ? INFINITY : values;
    }
    return mapped >= count_values(dataset);
}

bool kdkio_h5_is_written(hid_t dataset, bool per_frame, hsize_t sample)
{
    SCOPED_ID creation = H5Dget_create_plist(dataset);
    H5D_layout_t layout = H5Pget_layout(creation);
    return layout == H5D_CHUNKED   ? has_chunks(dataset, creation, per_frame, sample)
           : layout == H5D_VIRTUAL ? is_all_mapped(dataset, creation)
                                   : H5Dget_storage_size(dataset) > 0;
}
