#include "devices.h"

#include "core/base/memory.h"
#include "core/gpu/programs.h"
#include "core/gpu/trial.h"
#include "simd/float_mode.h"

#include <kickdrift/private.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static gpu_device devices[MOST_DEVICES];
static size_t device_count;
static bool has_opencl;
static _Thread_local size_t turn;

static uint64_t number_of(cl_device_id device, cl_device_info property)
{
    uint64_t value = 0;
    kdki_cl.GetDeviceInfo(device, property, sizeof value, &value, NULL);
    return value;
}

static device_kind kind_of(cl_device_id id)
{
    const uint64_t type = number_of(id, CL_DEVICE_TYPE);
    if (type & CL_DEVICE_TYPE_CPU) return CPU_DEVICE;
    if (!(type & CL_DEVICE_TYPE_GPU)) return OTHER_DEVICE;
    return number_of(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? INTEGRATED_GPU : DISCRETE_GPU;
}

/* What a device admits to without being opened, or NULL. */
static const char *lack_of(cl_device_id id)
{
    if (!number_of(id, CL_DEVICE_DOUBLE_FP_CONFIG))
        return "it has no float64, in which times and tables are kept";
    return number_of(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM
               ? NULL
               : "it flushes subnormal numbers of float32 to zero";
}

static void add_device(cl_platform_id platform, cl_device_id id)
{
    gpu_device *device = &devices[device_count];
    snprintf(device->backend, sizeof device->backend, "gpu:%d", (int)device_count++);
    kdki_cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform, device->platform, NULL);
    kdki_cl.GetDeviceInfo(id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL);
    kdki_cl.GetDeviceInfo(id, CL_DRIVER_VERSION, sizeof device->driver, device->driver, NULL);
    device->id = id;
    device->kind = kind_of(id);
    device->lack = lack_of(id);
    device->is_tried = device->lack != NULL;
    device->largest_buffer = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->info = (kdk_device_info){device->backend,
                                     device->name,
                                     device->platform,
                                     device->lack,
                                     (double)number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                                     device->kind == CPU_DEVICE};
}

static void list_devices(void)
{
    USE_DEFAULT_FLOAT_MODE;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id ids[MOST_DEVICES];
    uint32_t platform_count = 0, count;
    if (!(has_opencl = kdki_load_opencl()) ||
        kdki_cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count))
        return;
    for (device_kind kind = DISCRETE_GPU; kind < OTHER_DEVICE; kind++)
        for (size_t p = 0; p < smaller(platform_count, MOST_PLATFORMS); p++) {
            if (kdki_cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count)) continue;
            for (size_t i = 0; i < smaller(count, MOST_DEVICES) && device_count < MOST_DEVICES; i++)
                if (kind_of(ids[i]) == kind) add_device(platforms[p], ids[i]);
        }
}

static size_t count_devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_devices);
    return device_count;
}

/* One that cannot be opened may only be busy, so it is tried again. */
static kdk_status open_and_try(gpu_device *device)
{
    int32_t error;
    device->context = kdki_cl.CreateContext(NULL, 1, &device->id, NULL, NULL, &error);
    if (error)
        return FAIL(KDK_ERROR_BACKEND, "it cannot be opened (OpenCL error %d); another process may hold it",
                    error);
    const kdk_status status = device->is_tried ? KDK_OK : kdki_try_arithmetic(device);
    device->is_tried = true;
    return status;
}

/* A driver in exclusive mode lets one process hold a device, so only one that is to be used stays open. */
static bool is_fit(gpu_device *device, bool is_used)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    USE_DEFAULT_FLOAT_MODE;
    pthread_mutex_lock(&one_at_a_time);
    if (!device->context && (!device->is_tried || (is_used && !device->lack))) {
        device->info.unfit = open_and_try(device) ? device->unfit : NULL;
        if (device->info.unfit) snprintf(device->unfit, sizeof device->unfit, "%s", kdk_error_message());
        if (device->context && (device->info.unfit || !is_used)) {
            device->lack = device->info.unfit;
            kdki_release_programs(device);
            kdki_cl.ReleaseContext(device->context);
            device->context = NULL;
        }
    }
    const bool fits = !device->info.unfit;
    pthread_mutex_unlock(&one_at_a_time);
    return fits;
}

const kdk_device_info *kdk_device_at(size_t index)
{
    if (index >= count_devices() || kdki_is_forked()) return NULL;
    is_fit(&devices[index], false);
    return &devices[index].info;
}

void kdk_set_device_turn(size_t rank_on_machine)
{
    turn = rank_on_machine;
}

/* Of the best kind that has a fit one, or else the first. A CPU does not take the place of a GPU that is
 * unfit. */
static gpu_device *device_in_turn(void)
{
    for (device_kind kind = devices[0].kind; kind == devices[0].kind || kind == INTEGRATED_GPU; kind++) {
        gpu_device *candidates[MOST_DEVICES];
        size_t count = 0;
        for (size_t i = 0; i < device_count; i++)
            if (devices[i].kind == kind && !lack_of(devices[i].id)) candidates[count++] = &devices[i];
        for (size_t i = turn; i < turn + count; i++)
            if (is_fit(candidates[i % count], true)) return candidates[i % count];
    }
    return devices;
}

bool kdki_names_device(const char *backend)
{
    return backend && (strcmp(backend, "gpu") == 0 || strncmp(backend, "gpu:", 4) == 0);
}

kdk_status kdki_open_device(const char *backend, gpu_device **found)
{
    const char *number = backend[3] ? backend + 4 : NULL;
    if (number && (!*number || number[strspn(number, "0123456789")]))
        return FAIL(KDK_ERROR_ARGUMENT, "a device is gpu, or gpu:N with its number, not '%s'", backend);
    if (count_devices() && kdki_is_forked()) return REFUSE_FORKED();
    if (!has_opencl)
        return FAIL(KDK_ERROR_BACKEND,
                    "a GPU needs OpenCL, and libOpenCL.so.1 cannot be loaded; on Debian, install "
                    "ocl-icd-libopencl1. " DRIVER_ADVICE);
    if (device_count == 0) return FAIL(KDK_ERROR_BACKEND, "OpenCL finds no device. " DRIVER_ADVICE);
    const size_t index = number ? strtoull(number, NULL, 10) : 0;
    if (index >= device_count)
        return FAIL(KDK_ERROR_BACKEND, "there is no %s: OpenCL's last device is gpu:%zu", backend,
                    device_count - 1);
    gpu_device *device = number ? &devices[index] : device_in_turn();
    if (!is_fit(device, true))
        return FAIL(KDK_ERROR_BACKEND, "%s, %s, is unfit: %s", device->backend, device->name,
                    device->info.unfit);
    *found = device;
    return KDK_OK;
}
