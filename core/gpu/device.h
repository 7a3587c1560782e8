/* An OpenCL device. Those of a process are listed once, and last as long as it does. */
#pragma once

#include "core/base/error.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdatomic.h>

typedef struct gpu_device {
    kdk_device_info info;
    char backend[16], name[256], platform[256], driver[256], unfit[MESSAGE_SIZE];
    cl_device_id id;
    cl_context context;
    size_t largest_buffer;
    bool is_tried;
    struct built_program *programs;
} gpu_device;
