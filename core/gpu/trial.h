/* A device may ignore the options that ask for exact arithmetic, so it has to show that it has that. */
#pragma once

#include "core/gpu/device.h"

/* Fails with what the device gets wrong. */
kdk_status kdki_try_arithmetic(gpu_device *device);
