#include "io/h5md/element.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/storage.h"

static hid_t follow_link(const struct input *input, hid_t parent, const char *name)
{
    htri_t exists = H5Iget_type(parent) == H5I_DATASET ? 0 : H5Lexists(parent, name, H5P_DEFAULT);
    hid_t object = exists > 0 ? H5Oopen(parent, name, H5P_DEFAULT) : exists;
    H5L_info_t link;
    if (object < 0 && kdkio_h5_is_too_new(input->name)) return object;
    if (object < 0 && H5Lget_info(parent, name, &link, H5P_DEFAULT) >= 0 && link.type != H5L_TYPE_HARD)
        fail("%s: %.80s is a link to something that is missing or damaged", input->name, name);
    if (object < 0) kdkio_h5_damaged(input->name);
    return object;
}

/* A link at a time, because HDF5 reports a missing group on the way just as it does a damaged one. */
hid_t kdkio_h5_find(const struct input *input, hid_t parent, const char *path)
{
    SCOPED(free_memory) char *names = kdkio_copy_string(path);
    if (!names) return H5I_INVALID_HID;
    hid_t object = 0;
    for (char *rest, *name = strtok_r(names, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        SCOPED_ID reached = object;
        if ((object = follow_link(input, reached ? reached : parent, name)) <= 0) break;
    }
    return object;
}

bool kdkio_h5_find_element(struct input *input, hid_t parent, const char *name, struct h5_element *element)
{
    *element = (struct h5_element){input, .dataset = kdkio_h5_find(input, parent, name), .samples = 1};
    snprintf(element->label, sizeof element->label, "%s", name);
    if ((element->per_frame = H5Iget_type(element->dataset) == H5I_GROUP)) {
        element->group = element->dataset;
        element->dataset = kdkio_h5_find(input, element->group, "value");
    }
    hsize_t shape[H5S_MAX_RANK + 1] = {0};
    SCOPED_ID space = H5Dget_space(element->dataset), type = H5Dget_type(element->dataset);
    element->rank = H5Sget_simple_extent_dims(space, shape, NULL) - element->per_frame;
    element->has_numbers = (H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT) &&
                           H5Sget_simple_extent_npoints(space) != 0;
    if (element->per_frame) element->samples = shape[0];
    memcpy(element->shape, shape + element->per_frame, sizeof element->shape);
    if (element->rank < 0 || !element->samples) kdkio_h5_close_element(element);
    return !kdkio_has_failed();
}

void kdkio_h5_close_element(struct h5_element *element)
{
    close_id(&element->group);
    close_id(&element->dataset);
    free(element->matches);
    *element = (struct h5_element){0};
}

struct h5_match kdkio_h5_match(const struct h5_element *element, size_t reference_sample)
{
    if (element->matches) return element->matches[reference_sample];
    return (struct h5_match){element->per_frame ? reference_sample : 0, true};
}

bool kdkio_h5_read_values(const struct h5_element *element, struct rows rows, hid_t type, void *values)
{
    rows.frame = kdkio_h5_match(element, rows.frame).sample;
    return kdkio_h5_transfer(element->dataset, element->per_frame, rows, type, NULL, values) ||
           kdkio_h5_damaged(element->input->name);
}

bool kdkio_h5_has_gaps(const struct h5_element *element, size_t reference_sample)
{
    return element->dataset && !kdkio_h5_is_written(element->dataset, element->per_frame,
                                                    kdkio_h5_match(element, reference_sample).sample);
}

bool kdkio_h5_read_series(struct input *input, hid_t group, const char *name, size_t samples, double **values)
{
    SCOPED(kdkio_h5_close_element) struct h5_element series;
    if (!kdkio_h5_find_element(input, group, name, &series)) return false;
    if (!series.has_numbers || series.per_frame || series.rank > 1 ||
        (series.rank && series.shape[0] < samples))
        return true;
    if (!kdkio_h5_ready_dataset(input, name, false, &series.dataset) ||
        !(*values = kdkio_allocate(samples, sizeof **values)))
        return false;
    if (series.rank)
        return kdkio_h5_read_values(&series, (struct rows){.count = samples}, H5T_NATIVE_DOUBLE, *values);
    double spacing, offset = 0;
    if (H5Dread(series.dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &spacing) < 0)
        return kdkio_h5_damaged(input->name);
    kdkio_h5_read_number(series.dataset, "offset", &offset);
    for (size_t i = 0; i < samples; i++) (*values)[i] = (double)i * spacing + offset;
    return true;
}

bool kdkio_h5_read_sampling(const struct h5_element *element, struct h5_sampling *sampling)
{
    sampling->samples = element->samples;
    return !element->per_frame || (kdkio_h5_read_series(element->input, element->group, "step",
                                                        sampling->samples, &sampling->steps) &&
                                   kdkio_h5_read_series(element->input, element->group, "time",
                                                        sampling->samples, &sampling->times));
}

void kdkio_h5_sampling_free(struct h5_sampling *sampling)
{
    free(sampling->steps);
    free(sampling->times);
}

static bool goes_back(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] < values[i - 1]) return true;
    return false;
}

static bool match_samples(const struct h5_sampling *reference, const struct h5_sampling *own,
                          struct h5_element *element)
{
    bool by_steps = reference->steps && own->steps;
    const double *wanted = by_steps ? reference->steps : reference->times,
                 *had = by_steps ? own->steps : own->times;
    bool comparable = wanted && had;
    if (own->samples == reference->samples &&
        (!comparable || memcmp(wanted, had, own->samples * sizeof *had) == 0))
        return true;
    if (!(element->matches = kdkio_allocate(reference->samples, sizeof *element->matches))) return false;
    if (!comparable || goes_back(wanted, reference->samples) || goes_back(had, own->samples)) return true;
    for (size_t i = 0, k = 0; i < reference->samples; i++) {
        while (k + 1 < own->samples && had[k + 1] <= wanted[i]) k++;
        element->matches[i] = (struct h5_match){k, had[k] == wanted[i]};
    }
    return true;
}

bool kdkio_h5_ready_element(struct h5_element *element, const struct h5_sampling *reference)
{
    if (!element->dataset) return true;
    SCOPED(kdkio_h5_sampling_free) struct h5_sampling own = {0};
    return kdkio_h5_ready_dataset(element->input, element->label, element->per_frame, &element->dataset) &&
           (!reference || !element->per_frame ||
            (kdkio_h5_read_sampling(element, &own) && match_samples(reference, &own, element)));
}
