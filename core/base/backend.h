/* The instruction sets that this CPU runs. */
#pragma once

#include "core/base/error.h"

typedef struct {
    const char *name;
    kdk_backend_id id;
} backend;

enum { BACKEND_COUNT = KDK_GRAPH + 1 };

/* From scalar to the widest, and NULL beyond. */
const backend *kdki_backend_at(size_t index);
const backend *kdki_widest_backend(void);
kdk_status kdki_find_backend(const char *name, const backend **found);
