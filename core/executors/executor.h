/* An executor takes the bodies of a queue through a stretch. It leaves the clocks of fixed steps to its
 * caller. */
#pragma once

#include "core/engine/schedule.h"

typedef struct executor {
    /* Optional, around the stretches of a call. If the first fails, the bodies are as they were. */
    kdk_status (*open)(struct executor *self);
    kdk_status (*close)(struct executor *self);
    /* A failure leaves all bodies unconverged. */
    kdk_status (*run)(struct executor *self, work_queue *queue);
    /* The system may have changed since it was made. */
    void (*destroy)(struct executor *self);
    /* Whether it has been seen to give the CPU's bits; NULL if there is nothing to prove. */
    atomic_bool *is_proven;
} executor;

enum { MOST_SOURCES_ON_GPU = 64 }; /* each has lines of its own in the kernel */

/* These reserve what stepping will need. Destroy what they have made even after a failure. */
kdk_status kdki_threads_create(executor **made, kdk_system *system, const engine *engine);
kdk_status kdki_gpu_create(executor **made, kdk_system *system, const engine *engine);
/* Prepares a system, and gives its executor. */
typedef kdk_status planner(kdk_system *system, executor **found);
kdk_status kdki_ensemble_create(executor **made, kdk_system *system, planner *plan);

/* One worker's part, on the calling thread. It goes on until the queue is empty or the time is up. */
void kdki_work(worker *self, work_queue *queue);
