/* Takes loaded bodies to the end of their schedule, with snapshots, checkpoints and output. */
#ifndef IO_JOB_STEPPING_H
#define IO_JOB_STEPPING_H

#include "io/job/parts.h"

/* All ranks call this. seconds is the time spent stepping. */
bool kdkio_step_to_end(const struct run_parts *parts, double *seconds);

#endif
