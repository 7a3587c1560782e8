/* Finds the devices, and tries whether they keep the bit contract. */
#pragma once

#include "core/gpu/device.h"

bool kdki_names_device(const char *backend);
/* "gpu:N" is that one, and "gpu" the first that is fit. */
kdk_status kdki_open_device(const char *backend, gpu_device **found);
