/* The variant whose steppers and watchers record themselves, and a body's walk on a GPU. */
#ifndef KICKDRIFT_EXECUTORS_RECORDING_H
#define KICKDRIFT_EXECUTORS_RECORDING_H

#include "core/engine/worker.h"
#include "core/gpu/script.h"

/* What the walk needs besides the tile, all in doubles. */
typedef struct {
    double most;         /* steps, or attempts at them, in one launch */
    double trail_stride; /* in lane values, from one step to the next */
    double leaves_early; /* not 0 if an adaptive body stops short of the step that holds its goal */
    /* With a fixed step: each body's leg, the steps of it that are done, and when it stopped. */
    kdk_operand origin, dt, steps_before, steps;
    double *taken, *stop_time;
} ledger;

typedef struct {
    const variant *parts;
    /* The worker's engine has those parts, and its tile one body. */
    void (*record)(worker *worker, ledger *book, script *into);
} recording_variant;

extern const recording_variant kdki_recording_gpu_4, kdki_recording_gpu_8;

#endif
