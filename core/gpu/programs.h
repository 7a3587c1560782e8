/* Builds kernels. A process builds each once, and keeps it on disk for the next. */
#pragma once

#include "core/gpu/opencl.h"

typedef struct built_program {
    uint64_t key;
    cl_program handle;
    atomic_bool is_proven; /* it has given some bodies the CPU's bits */
    struct built_program *next;
} built_program;

/* The text follows a prelude, with which it is both OpenCL C and CUDA. The program lasts as long as the
 * device is open. */
kdk_status kdki_program_for(gpu_device *device, const char *text, built_program **program);
void kdki_release_programs(gpu_device *device);
