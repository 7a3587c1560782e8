/* Preloaded, this shows PoCL's devices as the CARDS, a letter each: Discrete, Integrated, Accelerator, or a
 * discrete one with No float64 or that Flushes subnormals. Ranks are dealt round two machines. The file
 * `contexts` tells which rank opens and closes which. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static int rank(void)
{
    const char *given = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
    return given ? atoi(given) : 0;
}

int gethostname(char *name, size_t size)
{
    return snprintf(name, size, "machine%d", rank() % 2) < 0;
}

static int index_of(cl_device_id id)
{
    cl_platform_id platform;
    cl_device_id ids[8];
    REAL(clGetDeviceInfo)(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 8, ids, NULL);
    int index = 0;
    while (ids[index] != id) index++;
    return index;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info property, size_t size, void *value, size_t *needed)
{
    const cl_int error = REAL(clGetDeviceInfo)(id, property, size, value, needed);
    const char *cards = getenv("CARDS");
    if (!cards) return error;
    const char card = cards[index_of(id)];
    cl_ulong *bits = value;
    if (property == CL_DEVICE_NAME) snprintf(value, size, "%c%d", card, index_of(id));
    if (property == CL_DEVICE_TYPE) *bits = card == 'A' ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_GPU;
    if (property == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = card == 'I';
    if (property == CL_DEVICE_DOUBLE_FP_CONFIG && card == 'N') *bits = 0;
    if (property == CL_DEVICE_SINGLE_FP_CONFIG && card == 'F') *bits &= ~(cl_ulong)CL_FP_DENORM;
    return error;
}

static void note(const char *action, int index)
{
    FILE *file = fopen("contexts", "a");
    fprintf(file, "%d%s%d\n", rank(), action, index);
    fclose(file);
}

static int last_opened;

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *error)
{
    note("opens", last_opened = index_of(*ids));
    return REAL(clCreateContext)(properties, count, ids, notify, data, error);
}

cl_int clReleaseContext(cl_context context)
{
    note("closes", last_opened);
    return REAL(clReleaseContext)(context);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
