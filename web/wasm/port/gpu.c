/* A module has no device, and so no offload. */
#include "core/gpu/devices.h"
#include "core/executors/gpu.h"

bool kdki_names_device(const char *backend)
{
    return backend && strncmp(backend, "gpu", strlen("gpu")) == 0;
}

kdk_status kdki_open_device(const char *backend, gpu_device **found)
{
    return FAIL(KDK_ERROR_BACKEND, "WebAssembly has no GPU backend");
}

kdk_status kdki_offload_outcome(offload *self)
{
    return KDK_OK;
}

void kdki_offload_destroy(offload *self)
{
}

/* The linker wants these, though nothing can reach them. */
#define UNREACHED(...)                                                                                       \
    __VA_ARGS__                                                                                              \
    {                                                                                                        \
        __builtin_trap();                                                                                    \
    }

UNREACHED(kdk_status kdki_offload_create(recipe *recipe, kdk_system *system))
UNREACHED(kdk_status kdki_offload_open(offload *self))
UNREACHED(void kdki_offload_close(offload *self))
UNREACHED(atomic_bool *kdki_offload_proof(const offload *self))
UNREACHED(void kdki_offload_walk(offload *self, const stretch *stretch))
UNREACHED(double kdki_offload_next_steps(const offload *self, double steps, double seconds))
UNREACHED(size_t kdki_offload_roam(offload *self, queue *terms))
