#include "io/h5md/box.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"

static bool find_periodic_axes(hid_t group, size_t axes, struct h5_box *box)
{
    static const char word[] = "periodic";
    struct buffer kinds = {0};
    bool any = false;
    if (kdkio_h5_read_attribute_cells(group, "boundary", axes, &kinds)) {
        const char *kind = kinds.bytes;
        for (size_t axis = 0; axis < axes; axis++, kind = kdkio_skip_cells(kind, 1))
            any |= box->periodic[axis] = strncmp(kind, word, strlen(word)) == 0;
    }
    kdkio_buffer_free(&kinds);
    return any;
}

bool kdkio_h5_open_box(const struct input *input, hid_t bodies, const struct h5_sampling *reference,
                       struct h5_box *box)
{
    size_t axes = (size_t)input->schema.dimension;
    struct h5_element *edges = &box->edges;
    hid_t group;
    if (!kdkio_h5_find(input, bodies, "box", &group)) return false;
    if (!group) return true;
    if (find_periodic_axes(group, axes, box)) kdkio_h5_find_element(input, group, "edges", edges);
    H5Oclose(group);
    if (kdkio_has_failed()) return false;
    if (edges->shape[0] == axes && (edges->rank == 1 || (edges->rank == 2 && edges->shape[1] == axes)))
        return kdkio_h5_ready_element(input, edges) && kdkio_h5_align(input, reference, edges);
    kdkio_h5_close_element(edges);
    return true;
}

bool kdkio_h5_read_shifts(const struct h5_box *box, size_t sample, size_t axes, double *shifts)
{
    double diagonal[KDK_MAX_DIMENSION];
    bool cuboid = box->edges.rank == 1;
    struct rows all = {.frame = sample, .count = axes};
    if (!kdkio_h5_read_values(&box->edges, &all, H5T_NATIVE_DOUBLE, cuboid ? diagonal : shifts)) return false;
    for (size_t axis = 0; axis < axes; axis++) {
        if (cuboid || !box->periodic[axis]) memset(shifts + axis * axes, 0, axes * sizeof *shifts);
        if (cuboid && box->periodic[axis]) shifts[axis * axes + axis] = diagonal[axis];
    }
    return true;
}
