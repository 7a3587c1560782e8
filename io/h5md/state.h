/* The positions and velocities of a group of particles, in the frames that have both. */
#pragma once

#include "io/h5md/element.h"

/* Starts zeroed, but for the first two. */
struct h5_state {
    struct input *input;
    hid_t bodies;
    struct h5_element position, motion;   /* velocity, or momentum */
    struct h5_element mass, image, edges; /* absent unless they are needed */
    bool periodic[KDK_MAX_DIMENSION];
    struct h5_sampling reference; /* of the position, unless that is constant */
    size_t *frames,
        last; /* the reference's sample for each frame, or NULL if all are frames; and for the last */
    struct buffer vector, shifts;
};

/* Gives the input its state columns and their units, its frames, its periods, and a count of all slots for
 * bodies. */
bool kdkio_h5_open_state(struct h5_state *state, bool numbered_axes);
/* rows.frame is a sample of the reference. */
bool kdkio_h5_read_state(struct h5_state *state, struct rows rows, double *numbers);
void kdkio_h5_close_state(struct h5_state *state);
