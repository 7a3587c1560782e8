/* Runs a complete description: loads the forces and the bodies, steps them, and sums up. */
#ifndef IO_JOB_RUN_H
#define IO_JOB_RUN_H

#include "io/job/setup.h"

/* All ranks call this. If it succeeds, the caller owns the summary and the system. */
bool kdkio_run_job(const struct job_setup *setup, char **summary, kdk_system **system);

#endif
