/* What a job has before it runs. */
#ifndef IO_JOB_SETUP_H
#define IO_JOB_SETUP_H

#include "io/checkpoint/restart_info.h"
#include "io/files/output.h"

/* The run changes all that is not const. */
struct job_setup {
    struct options *options;
    const kdk_ranks *ranks;
    struct forces *forces;        /* with the laws that the host gave */
    struct input *input;          /* open if the bodies are the host's or a checkpoint's, and else zeroed */
    struct restart_info *restart; /* a checkpoint's, or else with the description alone */
    struct output *output;        /* with the host's sink */
    kdk_observer *observer;
    void *observer_context;
    const json_t *description; /* complete */
    json_t **settled;          /* for kdkio_settle_units to fill */
    struct output *events;     /* with the host's sink for crossings */
    bool result_is_bare;       /* the host shows it without units */
};

#endif
