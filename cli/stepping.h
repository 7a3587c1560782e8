/* Takes a job to its end, with its snapshots, checkpoints and output. */
#ifndef CLI_STEPPING_H
#define CLI_STEPPING_H

#include "cli/job.h"

/* All ranks call this. */
bool job_step_to_end(struct job *job);

#endif
