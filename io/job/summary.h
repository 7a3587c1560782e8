/* What a finished job has to say, as JSON. */
#ifndef IO_JOB_SUMMARY_H
#define IO_JOB_SUMMARY_H

#include "io/bodies/energy.h"
#include "io/checkpoint/restart_info.h"
#include "io/description/schedule.h"

/* All ranks call this, once and last. The caller frees the text; NULL on failure. */
char *kdkio_summarize(const struct schedule *schedule, const struct forces *forces,
                      const struct partition *partition, struct energies *start, struct restart_info *restart,
                      double seconds, uint64_t crossings);

#endif
