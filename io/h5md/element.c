#include "io/h5md/element.h"

#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/h5md/storage.h"

static bool follow_link(const struct input *input, hid_t parent, const char *name, hid_t *object)
{
    htri_t exists = H5Iget_type(parent) == H5I_DATASET ? 0 : H5Lexists(parent, name, H5P_DEFAULT);
    *object = exists > 0 ? H5Oopen(parent, name, H5P_DEFAULT) : exists;
    if (*object >= 0) return true;
    *object = 0;
    H5L_info_t link;
    if (H5Lget_info(parent, name, &link, H5P_DEFAULT) >= 0 && link.type != H5L_TYPE_HARD)
        return fail("%s: %.80s is a link to something that is missing or damaged", input->name, name);
    return kdkio_h5_damaged(input->name);
}

/* A link at a time, because HDF5 reports a missing group on the way just as it does a damaged one. */
bool kdkio_h5_find(const struct input *input, hid_t parent, const char *path, hid_t *object)
{
    char *names = kdkio_copy_string(path), *rest;
    bool sound = names != NULL;
    *object = 0;
    for (char *name = names ? strtok_r(names, "/", &rest) : NULL; name; name = strtok_r(NULL, "/", &rest)) {
        hid_t reached = *object;
        sound = follow_link(input, reached ? reached : parent, name, object);
        if (reached) H5Oclose(reached);
        if (!*object) break;
    }
    free(names);
    return sound;
}

bool kdkio_h5_find_element(const struct input *input, hid_t parent, const char *name,
                           struct h5_element *element)
{
    *element = (struct h5_element){.samples = 1};
    snprintf(element->label, sizeof element->label, "%s", name);
    if (!kdkio_h5_find(input, parent, name, &element->dataset)) return false;
    if (H5Iget_type(element->dataset) == H5I_GROUP) {
        element->per_frame = true;
        element->group = element->dataset;
        if (!kdkio_h5_find(input, element->group, "value", &element->dataset)) return false;
    }
    hsize_t shape[H5S_MAX_RANK + 1] = {0};
    hid_t space = H5Dget_space(element->dataset);
    element->rank = H5Sget_simple_extent_dims(space, shape, NULL) - element->per_frame;
    H5Sclose(space);
    if (element->per_frame) element->samples = shape[0];
    memcpy(element->shape, shape + element->per_frame, sizeof element->shape);
    if (element->rank < 0 || !element->samples) kdkio_h5_close_element(element);
    return true;
}

bool kdkio_h5_ready_element(const struct input *input, struct h5_element *element)
{
    return kdkio_h5_ready_dataset(input, element->label, element->per_frame, &element->dataset);
}

void kdkio_h5_close_element(struct h5_element *element)
{
    if (element->group > 0) H5Oclose(element->group);
    if (element->dataset > 0) H5Oclose(element->dataset);
    free(element->matches);
    *element = (struct h5_element){0};
}

struct h5_match kdkio_h5_match(const struct h5_element *element, size_t reference_sample)
{
    if (element->matches) return element->matches[reference_sample];
    return (struct h5_match){element->per_frame ? reference_sample : 0, true};
}

bool kdkio_h5_read_values(const struct h5_element *element, const struct rows *rows, hid_t type, void *values)
{
    struct rows own = *rows;
    own.frame = kdkio_h5_match(element, rows->frame).sample;
    struct h5_slab slab = kdkio_h5_select(element->dataset, element->per_frame, &own);
    bool read = H5Dread(element->dataset, type, slab.memory_space, slab.file_space, H5P_DEFAULT, values) >= 0;
    kdkio_h5_deselect(slab);
    return read;
}
