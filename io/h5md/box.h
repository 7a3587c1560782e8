/* The periodic box of a group of particles, and the image of it that each body is in. */
#ifndef IO_H5MD_BOX_H
#define IO_H5MD_BOX_H

#include "io/h5md/sampling.h"

struct h5_box {
    bool periodic[KDK_MAX_DIMENSION];
    struct h5_element edges; /* absent unless an axis is periodic */
};

/* Takes an input that has its schema. */
bool kdkio_h5_open_box(const struct input *input, hid_t bodies, const struct h5_sampling *reference,
                       struct h5_box *box);
/* Gives a row for each axis: the move from one image to the next, which is 0 if the axis is not periodic. */
bool kdkio_h5_read_shifts(const struct h5_box *box, size_t sample, size_t axes, double *shifts);

#endif
