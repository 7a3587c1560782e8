/* The positions and velocities of a group of particles, in the frames that have both. */
#ifndef IO_H5MD_STATE_H
#define IO_H5MD_STATE_H

#include "io/base/buffer.h"
#include "io/h5md/box.h"

struct h5_state {
    struct h5_element position, motion; /* velocity, or momentum */
    struct h5_element mass, image;      /* absent unless they are needed */
    struct h5_box box;
    struct h5_sampling reference; /* of the position, unless that is constant */
    size_t *frames;               /* the reference's sample for each frame, or NULL if all are frames */
    struct buffer vector, shifts;
};

/* Gives the input its state columns, its frames, its periods, and a count of all slots for bodies. */
bool kdkio_h5_open_state(struct input *input, hid_t bodies, bool numbered_axes, struct h5_state *state);
size_t kdkio_h5_sample_of(const struct h5_state *state, size_t frame);
/* These warn if some of an element's own sample, or of the last frame's state, was never written. */
bool kdkio_h5_warn_of_gaps_in(struct input *input, const struct h5_element *element, size_t sample);
bool kdkio_h5_warn_of_gaps(struct input *input, const struct h5_state *state);
/* rows->frame is a sample of the reference. */
bool kdkio_h5_read_state(struct h5_state *state, const struct schema *schema, const struct rows *rows,
                         double *numbers);
void kdkio_h5_close_state(struct h5_state *state);

#endif
