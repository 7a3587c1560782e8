/* Loads a run's bodies, at another scale if their own would overflow float32. */
#ifndef IO_JOB_RESCALING_H
#define IO_JOB_RESCALING_H

#include "io/bodies/energy.h"
#include "io/job/order.h"

/* The run as its system sees it. Starts zeroed. */
struct inside {
    const struct options *options;
    const struct forces *forces;
    struct schedule schedule;
    /* What those point to if the run is rescaled, and else they are the order's. */
    struct {
        json_t *description;
        struct options options;
        struct forces forces;
    } rescaled;
};

/* All ranks call this. It completes the schedule, which stays in the user's numbers. */
bool kdkio_load_in_range(struct inside *inside, const struct order *order, struct schedule *schedule,
                         struct share *share, struct energies *start);
/* Whether the tables in time last for the run. */
bool kdkio_check_reach_inside(const struct inside *inside, const kdk_system *system,
                              const struct restart_info *restart);
void kdkio_inside_free(struct inside *inside);

#endif
