/* What a system may use of the machine. None of it changes a bit. */
#include "core/gpu/devices.h"
#include "core/state/system.h"

kdk_status kdk_system_set_backend(kdk_system *system, const char *name)
{
    if (!system) return FAIL_NULL("system");
    gpu_device *device = NULL;
    if (kdki_names_device(name)) TRY(kdki_open_device(name, &device));
    TRY(kdki_find_backend(device ? "auto" : name, &system->settings.backend));
    system->settings.device = device;
    return revised(system, KDK_OK);
}

kdk_status kdk_system_set_threads(kdk_system *system, int threads)
{
    if (!system) return FAIL_NULL("system");
    if (threads < 0 || threads > KDK_MAX_THREADS)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the number of threads is %d; it must be 1 to %d, or 0 for one per CPU", threads,
                    KDK_MAX_THREADS);
    system->settings.threads = threads;
    return revised(system, KDK_OK);
}
