/* Preloaded, this makes OpenCL go wrong in the way that FAULT names. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_RESOURCES = -5, ALLOCATION_FAILURE = -4, BUILD_FAILURE = -11, COPY_HOST_POINTER = 1 << 5 };

static int is_fault(const char *name)
{
    const char *given = getenv("FAULT");
    return given && strcmp(given, name) == 0;
}

static void *real(const char *name)
{
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
}

/* The first program is the trial of the device. */
int32_t clBuildProgram(void *program, uint32_t count, void *devices, const char *options, void *notify,
                       void *data)
{
    static int calls;
    if (++calls > 1 && is_fault("build")) return BUILD_FAILURE;
    if (calls > 1 && is_fault("liberties")) options = "-cl-fast-relaxed-math";
    if (calls > 1 && is_fault("slow")) sleep(3);
    __typeof__(clBuildProgram) *build = real("clBuildProgram");
    return build(program, count, devices, is_fault("subnormals") ? "-cl-denorms-are-zero" : options, notify,
                 data);
}

/* A new buffer may hold anything. */
void *clCreateBuffer(void *context, uint64_t flags, size_t size, void *contents, int32_t *error)
{
    __typeof__(clCreateBuffer) *create = real("clCreateBuffer");
    if (!is_fault("litter")) return create(context, flags, size, contents, error);
    void *litter = memset(malloc(size), 0x7f, size);
    void *buffer = create(context, flags | COPY_HOST_POINTER, size, litter, error);
    free(litter);
    return buffer;
}

/* The device goes once a checkpoint is there. */
int32_t clFinish(void *queue)
{
    static int calls;
    if (is_fault("memory") && ++calls > 2) return ALLOCATION_FAILURE;
    if (is_fault("lost") && access("lost.ckpt", F_OK) == 0 && ++calls > 3) return OUT_OF_RESOURCES;
    __typeof__(clFinish) *finish = real("clFinish");
    return finish(queue);
}
