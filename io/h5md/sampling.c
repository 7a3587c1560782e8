#include "io/h5md/sampling.h"

#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"

static bool read_even_series(hid_t dataset, size_t samples, double *values)
{
    double spacing, offset = 0;
    if (H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &spacing) < 0) return false;
    kdkio_h5_read_number(dataset, "offset", &offset);
    for (size_t i = 0; i < samples; i++) values[i] = (double)i * spacing + offset;
    return true;
}

static bool holds_series(const struct h5_element *series, size_t samples)
{
    if (!series->dataset || series->per_frame) return false;
    hid_t type = H5Dget_type(series->dataset), space = H5Dget_space(series->dataset);
    bool numbers = H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT;
    bool is_spacing = H5Sget_simple_extent_type(space) == H5S_SCALAR;
    H5Tclose(type);
    H5Sclose(space);
    return numbers && (is_spacing || (series->rank == 1 && series->shape[0] >= samples));
}

bool kdkio_h5_read_series(const struct input *input, hid_t group, const char *name, size_t samples,
                          double **values)
{
    struct h5_element series;
    *values = NULL;
    bool read = kdkio_h5_find_element(input, group, name, &series);
    if (read && holds_series(&series, samples))
        read = kdkio_h5_ready_element(input, &series) &&
               (*values = kdkio_allocate(samples, sizeof **values)) &&
               ((series.rank ? kdkio_h5_read_values(&series, &(struct rows){.count = samples},
                                                    H5T_NATIVE_DOUBLE, *values)
                             : read_even_series(series.dataset, samples, *values)) ||
                kdkio_h5_damaged(input->name));
    kdkio_h5_close_element(&series);
    return read;
}

bool kdkio_h5_read_sampling(const struct input *input, const struct h5_element *element,
                            struct h5_sampling *sampling)
{
    *sampling = (struct h5_sampling){.samples = element->samples};
    return !element->per_frame ||
           (kdkio_h5_read_series(input, element->group, "step", sampling->samples, &sampling->steps) &&
            kdkio_h5_read_series(input, element->group, "time", sampling->samples, &sampling->times));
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

bool kdkio_h5_align(const struct input *input, const struct h5_sampling *reference,
                    struct h5_element *element)
{
    if (!element->per_frame) return true;
    struct h5_sampling own;
    bool aligned = kdkio_h5_read_sampling(input, element, &own) && match_samples(reference, &own, element);
    kdkio_h5_sampling_free(&own);
    return aligned;
}

void kdkio_h5_sampling_free(struct h5_sampling *sampling)
{
    free(sampling->steps);
    free(sampling->times);
}
