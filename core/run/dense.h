/* Samples of an adaptive run whose ends are known. A twin, the scout, takes each body through the step that
 * holds the time, and leaves the system at that step's start. The sample is read off the step's curve, which
 * serves all later times in the step as well. */
#ifndef KICKDRIFT_RUN_DENSE_H
#define KICKDRIFT_RUN_DENSE_H

#include "core/run/advance.h"

/* `sample` is a prepared copy of the system, which keeps the scout. */
kdk_status kdki_sample_densely(kdk_system *system, kdk_system *sample, double t, run_part part);

#endif
