/* Takes all bodies but the sources through a stretch on a GPU, in place of an executor's threads. If they all
 * fit, they stay there until somebody asks for them: see download_bodies. */
#ifndef KICKDRIFT_EXECUTORS_GPU_H
#define KICKDRIFT_EXECUTORS_GPU_H

#include "core/engine/adaptive_schedule.h"

typedef struct offload offload;

/* Gives the engine its offload, if there is work for one. Destroy that even after a failure. */
kdk_status kdki_offload_create(engine *engine, kdk_system *system);
void kdki_offload_destroy(offload *self);

/* Call these around stepping. If the first fails, the bodies are as they were. */
kdk_status kdki_offload_open(offload *self);
void kdki_offload_close(offload *self);
/* Whether the kernel has been seen to give the CPU's bits; NULL if it is not meant to. */
atomic_bool *kdki_offload_proof(const offload *self);
/* With a fixed step. */
void kdki_offload_walk(offload *self, const stretch *stretch);
/* The length of the stretch after one of so many steps and seconds. */
double kdki_offload_next_steps(const offload *self, double steps, double seconds);
/* Gives SIZE_MAX once all have gone as far as the queue says, and else about how many have. For a follower
 * they stop short of the step that holds the target. */
size_t kdki_offload_roam(offload *self, queue *terms);
/* Reports, once, a failure of those two, which has left all bodies unconverged. `self` may be NULL. */
kdk_status kdki_offload_outcome(offload *self);

#endif
