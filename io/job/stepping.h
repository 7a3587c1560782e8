/* Takes loaded bodies to the end of their schedule, with snapshots, checkpoints and output. */
#ifndef IO_JOB_STEPPING_H
#define IO_JOB_STEPPING_H

#include "io/bodies/energy.h"
#include "io/bodies/frame.h"
#include "io/checkpoint/bookmark.h"
#include "io/files/output.h"

struct run_parts {
    const struct options *options;
    const struct schedule *schedule;
    const struct share *share;
    const struct energies *start;
    const struct frame_plan *plan;
    struct bookmark *bookmark;
    struct output *output;  /* announced, on rank 0 */
    kdk_observer *observer; /* or NULL */
    void *observer_context;
    bool resumed;
};

/* All ranks call this. seconds is the time spent stepping. */
bool kdkio_step_to_end(const struct run_parts *parts, double *seconds);

#endif
