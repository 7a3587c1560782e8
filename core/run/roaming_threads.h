/* The executor that lets threads draw bodies for adaptive steps from one queue. */
#ifndef KICKDRIFT_RUN_ROAMING_THREADS_H
#define KICKDRIFT_RUN_ROAMING_THREADS_H

#include "core/executors/executor.h"

extern const executor kdki_roaming_threads;

#endif
