#include "devices.h"

#include "core/base/memory.h"
#include "core/gpu/opencl.h"
#include "core/gpu/trial.h"
#include "simd/float_mode.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static gpu_device devices[MOST_DEVICES];
static size_t device_count;
static bool has_opencl;

static uint64_t number_of(cl_device_id device, cl_device_info property)
{
    uint64_t value = 0;
    kdki_cl.GetDeviceInfo(device, property, sizeof value, &value, NULL);
    return value;
}

static void add_device(cl_platform_id platform, cl_device_id id)
{
    gpu_device *device = &devices[device_count];
    snprintf(device->backend, sizeof device->backend, "gpu:%d", (int)device_count++);
    kdki_cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform, device->platform, NULL);
    kdki_cl.GetDeviceInfo(id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL);
    kdki_cl.GetDeviceInfo(id, CL_DRIVER_VERSION, sizeof device->driver, device->driver, NULL);
    device->id = id;
    device->largest_buffer = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->info = (kdk_device_info){device->backend,
                                     device->name,
                                     device->platform,
                                     NULL,
                                     (double)number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                                     (number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0};
}

/* CPUs that stand in for a GPU come last. */
static void list_devices(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id ids[MOST_DEVICES];
    uint32_t platform_count = 0, count;
    if (!(has_opencl = kdki_load_opencl()) ||
        kdki_cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count))
        return;
    for (int cpus = 0; cpus < 2; cpus++)
        for (size_t p = 0; p < smaller(platform_count, MOST_PLATFORMS); p++) {
            if (kdki_cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count)) continue;
            for (size_t i = 0; i < smaller(count, MOST_DEVICES) && device_count < MOST_DEVICES; i++)
                if (((number_of(ids[i], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0) == cpus)
                    add_device(platforms[p], ids[i]);
        }
}

static kdk_status try_device(gpu_device *device)
{
    int32_t error;
    if (!number_of(device->id, CL_DEVICE_DOUBLE_FP_CONFIG))
        return FAIL(KDK_ERROR_BACKEND, "it has no float64, in which times and tables are kept");
    device->context = kdki_cl.CreateContext(NULL, 1, &device->id, NULL, NULL, &error);
    return error ? FAIL(KDK_ERROR_BACKEND, "it cannot be opened (OpenCL error %d)", error)
                 : kdki_try_arithmetic(device);
}

static gpu_device *device_at(size_t index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    USE_DEFAULT_FLOAT_MODE;
    pthread_once(&once, list_devices);
    if (index >= device_count || kdki_is_forked()) return NULL;
    gpu_device *device = &devices[index];
    pthread_mutex_lock(&one_at_a_time);
    if (!device->is_tried && try_device(device)) {
        snprintf(device->unfit, sizeof device->unfit, "%s", kdk_error_message());
        device->info.unfit = device->unfit;
    }
    device->is_tried = true;
    pthread_mutex_unlock(&one_at_a_time);
    return device;
}

const kdk_device_info *kdk_device_at(size_t index)
{
    const gpu_device *device = device_at(index);
    return device ? &device->info : NULL;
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
    size_t index = number ? strtoull(number, NULL, 10) : 0;
    /* A CPU does not take the place of a GPU that is unfit. */
    while (!number && device_at(index) && device_at(index)->info.unfit && device_at(index + 1) &&
           device_at(index + 1)->info.is_cpu == device_at(index)->info.is_cpu)
        index++;
    gpu_device *device = device_at(index);
    if (device_count && kdki_is_forked()) return REFUSE_FORKED();
    if (!has_opencl)
        return FAIL(KDK_ERROR_BACKEND,
                    "a GPU needs OpenCL, and libOpenCL.so.1 cannot be loaded; on Debian, install "
                    "ocl-icd-libopencl1 and your GPU's OpenCL driver");
    if (device_count == 0)
        return FAIL(KDK_ERROR_BACKEND, "OpenCL finds no device; install your GPU's OpenCL driver");
    if (!device)
        return FAIL(KDK_ERROR_BACKEND, "there is no %s: OpenCL's last device is gpu:%zu", backend,
                    device_count - 1);
    if (device->info.unfit)
        return FAIL(KDK_ERROR_BACKEND, "%s, %s, is unfit: %s", device->backend, device->name, device->unfit);
    *found = device;
    return KDK_OK;
}
