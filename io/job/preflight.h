/* Refuses, before any step is taken, a job that cannot be carried out, and warns of some that can. */
#ifndef IO_JOB_PREFLIGHT_H
#define IO_JOB_PREFLIGHT_H

#include "io/bodies/frame.h"
#include "io/checkpoint/restart_info.h"
#include "io/table/contents.h"

/* Before any file is read: whether the ranks can share the job, and its files can be written. */
bool kdkio_check_files(const struct schedule *schedule, const struct restart_info *restart,
                       const kdk_ranks *ranks, bool resumed);
/* Whether no output would replace a force's table. */
bool kdkio_spare_tables(const struct options *options, const struct forces *forces);
/* A file's time never sets t0, which matters to a force that reads the time. */
bool kdkio_warn_of_start(struct input *input, const struct forces *forces, struct warnings *warnings);
/* Whether the forces' tables in time last for the whole run. */
bool kdkio_check_reach(const struct schedule *schedule, const kdk_system *system,
                       const struct restart_info *restart);
/* Once the bodies are loaded: whether the files will fit their format and their disk. */
bool kdkio_check_contents(const struct contents *contents, const struct frame_plan *plan,
                          const struct partition *partition, struct restart_info *restart);

#endif
