/* What kickdrift run and kickdrift resume share. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/job.h"

/* Makes a job, lets prepare give it its options, forces and bodies, runs it, and gives the exit status. */
int run_job(bool (*prepare)(struct job *job, int argc, char **argv), int argc, char **argv);
/* Refuses, before any work is done, complete options that cannot be carried out. */
bool job_check(struct job *job);

#endif
