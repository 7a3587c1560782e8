/* A module has no device. */
#include "core/executors/executor.h"
#include "core/gpu/devices.h"

bool kdki_names_device(const char *backend)
{
    return backend && strncmp(backend, "gpu", strlen("gpu")) == 0;
}

kdk_status kdki_open_device(const char *backend, gpu_device **found)
{
    return FAIL(KDK_ERROR_BACKEND, "WebAssembly has no GPU backend");
}

kdk_status kdki_gpu_create(executor **made, kdk_system *system, const engine *engine)
{
    return kdki_open_device("gpu", NULL);
}
