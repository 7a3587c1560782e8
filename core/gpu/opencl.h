/* The functions of OpenCL that are used. They are loaded on demand, so that a run on the CPU needs no
 * libOpenCL. */
#pragma once

#include "core/gpu/device.h"

/* clang-format off */
#define EACH_OPENCL_FUNCTION(X) \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) \
    X(CreateCommandQueue) X(CreateBuffer) X(CreateProgramWithSource) X(CreateProgramWithBinary) \
    X(BuildProgram) X(GetProgramInfo) X(GetProgramBuildInfo) X(CreateKernel) X(SetKernelArg) \
    X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueCopyBuffer) X(EnqueueNDRangeKernel) X(Finish) \
    X(ReleaseCommandQueue) X(ReleaseMemObject) X(ReleaseProgram) X(ReleaseKernel)
/* clang-format on */

#define OPENCL_MEMBER(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
typedef struct {
    EACH_OPENCL_FUNCTION(OPENCL_MEMBER)
} opencl;

/* NULL if this machine has none. */
const opencl *kdki_opencl(void);
