/* Where a run starts and ends, when its bodies have times of their own. */
#ifndef IO_BODIES_PERIOD_H
#define IO_BODIES_PERIOD_H

#include "io/bodies/partition.h"
#include "io/description/schedule.h"

/* All ranks call this, with bodies that are at their start. It tells the system where it will end. */
bool kdkio_settle_period(const struct partition *partition, const struct options *options,
                         struct period *period);

#endif
