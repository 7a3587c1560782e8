/* An OpenCL device. Those of a process are listed once, and last as long as it does. */
#pragma once

#include "core/base/error.h"

#include <stdatomic.h>

#define DRIVER_ADVICE                                                                                        \
    "A GPU needs its OpenCL driver, and a file in /etc/OpenCL/vendors that names it. In a container that "   \
    "has NVIDIA's driver, write the line libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd"

/* In the order in which they are listed. The others, such as an FPGA's emulator, are not. */
typedef enum { DISCRETE_GPU, INTEGRATED_GPU, CPU_DEVICE, OTHER_DEVICE } device_kind;

typedef struct gpu_device {
    kdk_device_info info;
    char backend[16], name[256], platform[256], driver[256], unfit[MESSAGE_SIZE];
    struct _cl_device_id
        *id;          /* NOLINT(bugprone-reserved-identifier): so that only opencl.h needs OpenCL's header */
    const char *lack; /* why it is unfit for good, or NULL */
    struct _cl_context *context; /* NOLINT(bugprone-reserved-identifier): NULL unless it is in use */
    size_t largest_buffer;
    device_kind kind;
    bool is_tried;
    struct built_program *programs;
} gpu_device;
