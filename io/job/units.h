/* Settles which units a run has, if any, and brings its values and laws into them. */
#ifndef IO_JOB_UNITS_H
#define IO_JOB_UNITS_H

#include "io/job/setup.h"

/* Once the forces and the input are open. If the run has units, the options are read again from a copy of the
 * description with plain numbers, which is left in `settled`. */
bool kdkio_settle_units(const struct job_setup *setup);

#endif
