/* Hands a job's options to its system. */
#ifndef IO_BODIES_CONFIGURE_H
#define IO_BODIES_CONFIGURE_H

#include "io/bodies/partition.h"

/* Applies the options to a system that has its bodies. */
bool kdkio_configure(const struct partition *partition, const struct options *options,
                     const struct forces *forces, const struct bindings *bindings, const struct input *input);

#endif
