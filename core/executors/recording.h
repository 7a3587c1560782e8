/* The variant whose steppers, events and watchers record themselves, for a GPU's kernel. */
#pragma once

#include "core/engine/worker.h"
#include "core/gpu/script.h"

/* What a kernel counts steps with, all in doubles. */
typedef struct {
    double most;       /* steps, or attempts at them, in one launch */
    double log_stride; /* in lane values, from one step to the next */
    /* With a fixed step: each body's range of steps, and the steps of it that are done. */
    kdk_operand origin, dt, steps_before, steps;
    double *taken;
} step_counter;

typedef struct {
    const variant *parts;
    /* The worker's engine has those parts, and its tile one body. */
    void (*record)(worker *worker, step_counter *counter, script *into);
} recording_variant;

extern const recording_variant kdki_recording_gpu_4, kdki_recording_gpu_8;
