/* Loads a run's bodies, at another scale if their own would overflow float32. */
#ifndef IO_JOB_RESCALING_H
#define IO_JOB_RESCALING_H

#include "io/bodies/energy.h"
#include "io/job/setup.h"

/* The run as its system sees it. Starts zeroed. */
struct scaled_run {
    const struct options *options;
    const struct forces *forces;
    struct schedule schedule;
    /* What those point to if the run is rescaled, and else they are the setup's. */
    struct {
        json_t *description;
        struct options options;
        struct forces forces;
    } rescaled;
};

/* All ranks call this. It completes the schedule, which stays in the user's numbers. */
bool kdkio_load_in_range(struct scaled_run *scaled, const struct job_setup *setup, struct schedule *schedule,
                         struct partition *partition, struct energies *start);
/* Whether the tables in time last for the run. */
bool kdkio_check_reach_at_scale(const struct scaled_run *scaled, const kdk_system *system,
                                const struct restart_info *restart);
void kdkio_scaled_run_free(struct scaled_run *scaled);

#endif
