/* Brings bodies into a rank's system, a block at a time. */
#ifndef IO_BODIES_LOAD_H
#define IO_BODIES_LOAD_H

#include "io/bodies/energy.h"
#include "io/description/schedule.h"

/* Makes the system of the open input, or of generated bodies if that has no reader. The partition is zeroed,
 * but for its ranks. If one rank fails with KDK_ERROR_RANGE all do, and they can then try again together. */
bool kdkio_load_partition(struct partition *partition, struct energies *start, struct input *input,
                          const struct options *options, const struct forces *forces, struct period *period);

#endif
