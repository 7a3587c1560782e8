/* The snapshots of a run with a checkpoint, in a flat file beside it that is only ever appended to.
 * The checkpoint records the spool's synced length, so a kill can spoil only what comes after that. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include <limits.h>

#include "cli/checksum.h"
#include "cli/job.h"

struct spool {
    struct summed_file summed; /* its file is NULL on other ranks than 0, and for a run of one frame */
    char path[PATH_MAX];
};

/* Checks what the job's bookmark covers, and drops the rest. Takes a zeroed struct. */
bool spool_open(struct spool *spool, const struct job *job);
message_sink spool_append;
/* Brings the spool to the disk, and notes its length and checksum. */
bool spool_sync(struct spool *spool, struct bookmark *bookmark);
bool spool_replay(struct spool *spool, message_sink *sink, void *context);
void spool_close(struct spool *spool);

#endif
