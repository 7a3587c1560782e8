/* What a finished job has to say: as text on standard error, or as JSON on standard output. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/job.h"

/* All ranks call this, and rank 0 prints. */
bool job_summarize(struct job *job);

#endif
