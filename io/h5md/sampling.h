/* The steps and times at which elements were sampled. One element is the reference, and the others are
 * matched to it. */
#ifndef IO_H5MD_SAMPLING_H
#define IO_H5MD_SAMPLING_H

#include "io/h5md/element.h"

struct h5_sampling {
    size_t samples;
    double *steps, *times; /* NULL where the file does not give one for each sample */
};

/* Reads a dataset with a number for each sample, or with their spacing. *values is NULL if there is none. */
bool kdkio_h5_read_series(const struct input *input, hid_t group, const char *name, size_t samples,
                          double **values);
bool kdkio_h5_read_sampling(const struct input *input, const struct h5_element *element,
                            struct h5_sampling *sampling);
/* Fills in the element's matches. If it has no steps to go by, they are its first sample, and not exact. */
bool kdkio_h5_align(const struct input *input, const struct h5_sampling *reference,
                    struct h5_element *element);
void kdkio_h5_sampling_free(struct h5_sampling *sampling);

#endif
