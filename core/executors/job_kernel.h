/* The one kernel of a job on a GPU. It is recorded on a worker, whose tile then stages bodies on their way
 * there and back, since the kernel knows its rows by their addresses in that tile. */
#pragma once

#include "core/executors/recording.h"
#include "core/gpu/launcher.h"
#include "core/gpu/printer.h"

enum { RANGE_ROWS = 4, COUNTER_ROWS = RANGE_ROWS + 1 };

typedef struct {
    engine engine;
    worker *worker;
    size_t capacity; /* of its tile */
    step_counter counter;
    double shared_range[RANGE_ROWS], *counter_rows;
    script script;
    printed_kernel printed;
    launcher *launcher;
} job_kernel;

/* Fills a zeroed one, or refuses by name what a GPU cannot do. Free it even after a failure. */
kdk_status kdki_make_job_kernel(job_kernel *self, kdk_system *system, const engine *plain);
void kdki_free_job_kernel(job_kernel *self);
