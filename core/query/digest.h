/* What is read off all bodies at once: their statuses, and the digest. */
#pragma once

#include "core/state/system.h"

void kdki_read_statuses(const kdk_system *system, size_t first, size_t count, double *values);
