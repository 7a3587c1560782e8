/* What stepping a job needs of it. */
#ifndef IO_JOB_PARTS_H
#define IO_JOB_PARTS_H

#include "io/bodies/energy.h"
#include "io/bodies/frame.h"
#include "io/checkpoint/restart_info.h"
#include "io/job/section.h"

struct run_parts {
    const struct options *options;
    const struct schedule *schedule;
    const struct partition *partition;
    const struct energies *start;
    const struct frame_plan *plan;
    struct restart_info *restart;
    struct output *output; /* announced, on rank 0 */
    struct section *section;
    kdk_observer *observer; /* or NULL */
    void *observer_context;
    bool resumed;
};

#endif
