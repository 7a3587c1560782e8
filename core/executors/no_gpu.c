/* In place of all that needs OpenCL, in a build without the GPU backend. */
#include "core/executors/executor.h"
#include "core/gpu/devices.h"

#include <kickdrift/private.h>

bool kdki_names_device(const char *backend)
{
    return backend && strncmp(backend, "gpu", strlen("gpu")) == 0;
}

kdk_status kdki_open_device(const char *backend, gpu_device **found)
{
    (void)backend, (void)found;
    return FAIL(KDK_ERROR_BACKEND, "this build has no GPU backend; a GPU needs OpenCL, Linux and g++");
}

kdk_status kdki_gpu_create(executor **made, kdk_system *system, const engine *engine)
{
    (void)made, (void)system, (void)engine;
    return kdki_open_device("gpu", NULL);
}

const kdk_device_info *kdk_device_at(size_t index)
{
    (void)index;
    return NULL;
}

void kdk_set_device_turn(size_t rank_on_machine)
{
    (void)rank_on_machine;
}

void kdk_observe_builds(kdk_build_observer *observer)
{
    (void)observer;
}
