/* The snapshots of a run with a checkpoint, in a flat file beside it that is only ever appended to.
 * The checkpoint records the spool's synced length, so a kill can spoil only what comes after that. */
#ifndef IO_CHECKPOINT_SPOOL_H
#define IO_CHECKPOINT_SPOOL_H

#include <limits.h>

#include "io/base/checksum.h"
#include "io/checkpoint/bookmark.h"

struct spool {
    struct summed_file summed; /* its file is NULL on other ranks than 0, and for a run of one frame */
    char path[PATH_MAX];
    uint64_t replay_end;
};

/* The name of a checkpoint's spool. */
char *kdkio_spool_path(char path[PATH_MAX], const char *checkpoint);
/* Locks the file against other runs, and changes nothing in it. Takes a zeroed struct. */
bool kdkio_spool_open(struct spool *spool, const char *checkpoint, const struct bookmark *bookmark);
bool kdkio_spool_open_temporary(struct spool *spool);
/* Checks what the bookmark covers, and drops the rest. */
bool kdkio_spool_wind(struct spool *spool, const struct bookmark *bookmark);
message_sink kdkio_spool_append;
/* Brings the spool to the disk, and notes its length and checksum. */
bool kdkio_spool_sync(struct spool *spool, struct bookmark *bookmark);
/* Gives the messages between two sizes that the spool has had. */
bool kdkio_spool_replay(struct spool *spool, uint64_t start, uint64_t end, message_sink *sink, void *context);
void kdkio_spool_close(struct spool *spool);

#endif
