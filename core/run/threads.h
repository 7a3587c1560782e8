/* The executor that deals tiles out to threads. */
#ifndef KICKDRIFT_RUN_THREADS_H
#define KICKDRIFT_RUN_THREADS_H

#include "core/run/executor.h"

extern const executor kdki_threads;

#endif
