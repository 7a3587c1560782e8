/* The bodies that a rank holds: its partition, an even part of all, and every source of a force between
 * bodies. */
#ifndef IO_BODIES_PARTITION_H
#define IO_BODIES_PARTITION_H

#include "io/base/ranks.h"
#include "io/bodies/sources.h"

/* The system is the sources before this rank's partition, the partition, then the sources after it. */
struct partition {
    const kdk_ranks *ranks;
    const struct schema *schema; /* of the input */
    size_t total;                /* the bodies of all ranks */
    size_t first, count, sources_before;
    bool has_orbits;        /* some body, on any rank, came with elements */
    struct sources sources; /* listed only for several ranks, or for keys that name one */
    struct scale scale;     /* of the system's numbers */
    kdk_system *system;
    struct buffer text; /* the partition's cells */
    double *scratch;    /* room for one field of a block of bodies */
};

/* Consecutive bodies that this rank holds. */
struct range {
    size_t first, count; /* among all bodies */
    size_t local;        /* the first one's place in the system */
};

/* Chooses this rank's partition, and lists what it holds as ranges in order. */
bool kdkio_partition_divide(struct partition *partition, struct input *input, const struct options *options,
                            const struct forces *forces, const struct bindings *bindings,
                            struct buffer *ranges);
/* From a body's place in the system to its row among all bodies, and back. */
size_t kdkio_partition_row(const struct partition *partition, size_t place);
size_t kdkio_partition_place(const struct partition *partition, size_t row);
/* Reads a field of the partition's bodies from `done` on into the scratch. system is the partition's, or a
 * sample. */
bool kdkio_partition_get(const struct partition *partition, kdk_system *system, kdk_field field, size_t done,
                         size_t count);
void kdkio_partition_free(struct partition *partition);

#endif
