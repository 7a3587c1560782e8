/* Samples of an adaptive run whose ends are known. A copy looks ahead: it takes each body through the step
 * that holds the time, and leaves the system at that step's start. The sample is read off the
 * step's interpolant, which serves all later times in the step as well. */
#pragma once

#include "core/run/advance.h"

/* `sample` is a prepared copy of the system, which keeps the lookahead. */
kdk_status kdki_sample_densely(kdk_system *system, kdk_system *sample, double t, run_part part);
