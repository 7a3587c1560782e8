/* The one kernel of a job on a GPU. It is recorded on a worker, whose tile then stages bodies on their way
 * there and back, since the kernel knows its rows by their addresses in that tile. */
#ifndef KICKDRIFT_EXECUTORS_JOB_KERNEL_H
#define KICKDRIFT_EXECUTORS_JOB_KERNEL_H

#include "core/executors/recording.h"
#include "core/gpu/launcher.h"
#include "core/gpu/printer.h"

enum { MOST_SOURCES = 64 }; /* each has lines of its own in the kernel */
enum { LEG_ROWS = 4, LEDGER_ROWS = LEG_ROWS + 2 };

typedef struct {
    engine engine;
    worker *worker;
    size_t capacity; /* of its tile */
    ledger book;
    double shared_leg[LEG_ROWS], *ledger_rows;
    script script;
    printed_kernel printed;
    launcher *launcher;
} job_kernel;

/* Fills a zeroed one, or refuses by name what a GPU cannot do. Free it even after a failure. */
kdk_status kdki_make_job_kernel(job_kernel *self, kdk_system *system, const engine *plain);
void kdki_free_job_kernel(job_kernel *self);

#endif
