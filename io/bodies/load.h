/* Brings bodies into a rank's system, a block at a time. */
#ifndef IO_BODIES_LOAD_H
#define IO_BODIES_LOAD_H

#include "io/bodies/energy.h"
#include "io/description/schedule.h"

/* Makes the system of the open input, or of generated bodies if that has no reader, and releases the input.
 * The share is zeroed, but for its ranks. */
bool kdkio_load_share(struct share *share, struct energies *start, struct input *input,
                      const struct options *options, const struct forces *forces, struct period *period);

#endif
