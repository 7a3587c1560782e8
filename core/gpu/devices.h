/* Finds the devices, and tries whether they keep the bit contract. */
#pragma once

#include "core/gpu/device.h"

bool kdki_names_device(const char *backend);
/* "gpu:N" is that one, and "gpu" a fit one, by kdk_set_device_turn. */
kdk_status kdki_open_device(const char *backend, gpu_device **found);
