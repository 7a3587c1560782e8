/* The executor that deals tiles out to threads. */
#ifndef KICKDRIFT_EXECUTORS_THREADS_H
#define KICKDRIFT_EXECUTORS_THREADS_H

#include "core/executors/executor.h"

extern const executor kdki_threads;

#endif
