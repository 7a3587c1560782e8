/* Bodies that are given by orbital elements: the rows whose state is blank. */
#ifndef IO_BODIES_ORBITS_H
#define IO_BODIES_ORBITS_H

#include "io/bodies/partition.h"

/* Once the system has its forces and the other bodies, puts those in the ranges on their orbits. */
bool kdkio_place_orbits(struct partition *partition, struct input *input, const struct options *options,
                        const struct forces *forces, const struct buffer *ranges);

#endif
