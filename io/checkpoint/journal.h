/* The snapshots, or the crossings, of a run with a checkpoint, in a flat file beside it that is only ever
 * appended to. The checkpoint records the journal's synced length, so a kill can spoil only what comes after
 * that. */
#pragma once

#include <limits.h>

#include "io/base/checksum.h"
#include "io/checkpoint/restart_info.h"

struct journal {
    struct summed_file summed; /* its file is NULL if it is not needed */
    char path[PATH_MAX];
};

#define SNAPSHOTS "snapshots"
#define CROSSINGS "crossings"

/* The name of a checkpoint's journal, whose contents are one of those two. */
char *kdkio_journal_path(char path[PATH_MAX], const char *checkpoint, const char *contents);
/* Locks the file against other runs, and changes nothing in it. Takes a zeroed struct. */
bool kdkio_journal_open(struct journal *journal, const char *checkpoint, const char *contents,
                        struct journal_mark mark);
/* It has no name, and is on the disk of the file `beside` unless that is NULL. */
bool kdkio_journal_open_temporary(struct journal *journal, const char *contents, const char *beside);
/* Checks what the mark covers, and drops the rest. */
bool kdkio_journal_truncate(struct journal *journal, struct journal_mark mark);
message_sink kdkio_journal_append;
/* Brings the journal to the disk, and notes its length and checksum. */
bool kdkio_journal_sync(struct journal *journal, struct journal_mark *mark);
/* Reads bytes that were written with kdkio_summed_write, and leaves the place for writing where it is. */
bool kdkio_journal_read(const struct journal *journal, uint64_t start, size_t size, void *bytes);
/* Gives the messages between two sizes that the journal has had. */
bool kdkio_journal_replay(struct journal *journal, uint64_t start, uint64_t end, message_sink *sink,
                          void *context);
/* Leaves it zeroed. */
void kdkio_journal_close(struct journal *journal);
