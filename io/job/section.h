/* A section's crossings on their way from the system, through a journal, to their file and the host. */
#ifndef IO_JOB_SECTION_H
#define IO_JOB_SECTION_H

#include "io/bodies/partition.h"
#include "io/checkpoint/journal.h"
#include "io/files/output.h"

/* All ranks call all of these, which do nothing to one that is zeroed. */
struct section {
    const struct partition *partition;
    struct output *output;
    size_t width;           /* of the system's rows, which the journal has too */
    struct journal journal; /* rank 0's has those of all ranks up to the last gathering */
    struct buffer block;
    uint64_t count; /* of all ranks, once they are written */

    /* The file is the output of a job that has one frame, in which each crossing is a body. */
    struct options options;
    struct schedule schedule;
    struct schema schema;
    struct contents contents;
};

/* Takes a zeroed struct, and the contents of the job's own output. */
bool kdkio_section_plan(struct section *section, const struct contents *run,
                        const struct partition *partition, struct output *output);
/* Opens the journal, which is the checkpoint's if there is one. */
bool kdkio_section_open(struct section *section, struct journal_mark mark);
/* Empties the system's crossings into the journal. Each rank does this by itself, and an observer may. */
bool kdkio_section_drain(struct section *section);
/* Brings the crossings so far to rank 0's disk. */
bool kdkio_section_sync(struct section *section, struct journal_mark *mark);
/* Leaves the output to be committed. goes_on is as in struct merge. */
bool kdkio_section_write(struct section *section, bool (*goes_on)(void *context), void *context);
void kdkio_section_free(struct section *section);

#endif
