#ifndef KICKDRIFT_BACKEND_H
#define KICKDRIFT_BACKEND_H

#include "error.h"
#include "lanes/table.h"

typedef struct {
    const char *name;
    kdk_backend_id id;
    const lane_kernels *float32, *float64;
} backend;

/* Those that this CPU runs, from scalar to the widest, and NULL beyond. */
const backend *kdki_backend_at(size_t index);
const backend *kdki_widest_backend(void);
kdk_status kdki_find_backend(const char *name, const backend **found);

static inline const lane_kernels *lanes_of(const backend *backend, size_t width)
{
    return width == sizeof(float) ? backend->float32 : backend->float64;
}

#endif
