#include "io/h5md/objects.h"

#include "io/base/json.h"

/* Frames of few bodies share a chunk of up to this many bytes. */
enum { SHARED_CHUNK_SIZE = 16384 };

hid_t kdkio_h5_make_file(const char *path)
{
    SCOPED_ID access = kdkio_h5_file_access(), creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    /* The first format in which headers, links and the indices of chunks all have checksums. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_obj_track_times(creation, false);
    return H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
}

hid_t kdkio_h5_make_group(hid_t parent, const char *name)
{
    SCOPED_ID creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT);
}

/* The last chunk takes as much room as the others, so all are made about equally full. */
static size_t even_part(size_t total, size_t most)
{
    size_t parts = (total + most - 1) / most;
    return parts ? (total + parts - 1) / parts : 1;
}

size_t kdkio_h5_chunk_rows(size_t rows)
{
    return even_part(rows, BLOCK_ROWS);
}

/* Gives the chunk's bytes. */
static size_t choose_chunk(hid_t type, bool per_frame, int rank, const hsize_t *shape, hsize_t *chunk)
{
    size_t bytes = H5Tget_size(type);
    for (int axis = per_frame; axis < rank; axis++) bytes *= chunk[axis] = kdkio_h5_chunk_rows(shape[axis]);
    if (!per_frame) return bytes;
    bool is_shared = bytes && bytes <= SHARED_CHUNK_SIZE && (rank == 1 || shape[1] <= BLOCK_ROWS);
    chunk[0] = is_shared ? even_part(shape[0], SHARED_CHUNK_SIZE / bytes) : 1;
    return bytes * chunk[0];
}

hid_t kdkio_h5_make_dataset(hid_t parent, const char *name, hid_t type, bool per_frame, int rank,
                            const hsize_t *shape)
{
    SCOPED_ID link = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE);
    SCOPED_ID access = H5Pcreate(H5P_DATASET_ACCESS), space = H5Screate_simple(rank, shape, NULL);
    if (kdkio_is_utf8(name)) H5Pset_char_encoding(link, H5T_CSET_UTF8);
    H5Pset_obj_track_times(creation, false);
    /* HDF5 keeps text of any length in a heap, which no filter reaches. */
    if (H5Tis_variable_str(type) <= 0 && shape[0]) {
        hsize_t chunk[H5S_MAX_RANK];
        H5Pset_chunk_cache(access, 1, choose_chunk(type, per_frame, rank, shape, chunk), 1);
        H5Pset_chunk(creation, rank, chunk);
        H5Pset_fletcher32(creation);
    }
    return H5Dcreate2(parent, name, type, space, link, creation, access);
}
