#ifndef KICKDRIFT_FORCE_H
#define KICKDRIFT_FORCE_H

#include "backend.h"

enum { BACKEND_COUNT = KDK_AVX512 + 1 };

/* A checked descriptor, brought to this release's layout. */
struct kdk_force {
    kdk_plugin plugin;
    kdk_parameter parameters[KDK_MAX_PARAMETERS];
    kdk_kernels kernels[BACKEND_COUNT]
                       [2]; /* float32, float64; evaluate is NULL where the plugin lacks them */
    const kdk_kernels *present[2 * BACKEND_COUNT];
    char *path;    /* NULL unless loaded */
    void *library; /* likewise */
    kdk_callback *callback;
    void *callback_context;
};

/* The same force, with its own hold on the plugin. */
kdk_status kdki_force_copy(kdk_force **copy, const kdk_force *force);
/* The widest backend, no wider than `limit`, for which the force has kernels. */
const backend *kdki_force_backend(const kdk_force *force, const backend *limit);
kdk_status kdki_find_parameter(const kdk_force *force, const char *name, size_t *index);
bool kdki_parameter_allows(const kdk_parameter *parameter, double value);
/* Refuses a value; `where` says where it stands, or is empty. */
kdk_status kdki_fail_range(const kdk_force *force, const kdk_parameter *parameter, double value,
                           const char *where);
/* The file of a force's name, in a buffer of PATH_MAX. */
kdk_status kdki_locate_force(const char *name, char *path);

static inline const kdk_kernels *kernels_of(const kdk_force *force, const backend *backend, size_t width)
{
    return &force->kernels[backend->id][width == sizeof(double)];
}

#endif
