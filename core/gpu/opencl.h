/* The functions of OpenCL that are used. They are loaded on demand, so that a run on the CPU needs no
 * libOpenCL. */
#pragma once

#include "core/gpu/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define EACH_OPENCL_FUNCTION(X) \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) \
    X(CreateCommandQueue) X(CreateBuffer) X(CreateProgramWithSource) X(CreateProgramWithBinary) \
    X(BuildProgram) X(GetProgramInfo) X(GetProgramBuildInfo) X(CreateKernel) X(SetKernelArg) \
    X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueCopyBuffer) X(EnqueueNDRangeKernel) X(Finish) \
    X(ReleaseCommandQueue) X(ReleaseMemObject) X(ReleaseProgram) X(ReleaseKernel) X(ReleaseContext)
/* clang-format on */

#define OPENCL_MEMBER(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
typedef struct {
    EACH_OPENCL_FUNCTION(OPENCL_MEMBER)
} opencl;

extern opencl kdki_cl;

/* Fills kdki_cl, unless this machine has no OpenCL. Call it once. */
bool kdki_load_opencl(void);
/* Whether a parent process did that. A forked child has none of the driver's threads. */
bool kdki_is_forked(void);

#define REFUSE_FORKED()                                                                                      \
    FAIL(KDK_ERROR_BACKEND,                                                                                  \
         "OpenCL cannot be used after a fork from a process that has used it; start workers by spawn")
