#include "launcher.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* A stretch of very many bodies takes seconds, and a desktop's watchdog allows one launch about two. */
enum { GROUP = 64, BODIES_IN_LAUNCH = 1 << 21 };

struct launcher {
    gpu_device *device;
    built_program *program;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffers[BUFFERS];
};

static kdk_status outcome(const launcher *self, int32_t error, const char *doing)
{
    if (!error) return KDK_OK;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
        error == CL_INVALID_BUFFER_SIZE)
        return FAIL(
            KDK_ERROR_MEMORY,
            "%s ran out of memory while %s; set KICKDRIFT_GPU_MEMORY to the bytes that are free on it",
            self->device->name, doing);
    return FAIL(KDK_ERROR_BACKEND, "%s failed or was lost while %s (OpenCL error %d)", self->device->name,
                doing, error);
}

kdk_status kdki_launcher_create(launcher **made, gpu_device *device, const char *text)
{
    launcher *self = *made = calloc(1, sizeof *self);
    if (!self) return FAIL_MEMORY();
    self->device = device;
    int32_t error;
    TRY(kdki_is_forked() ? REFUSE_FORKED() : kdki_program_for(device, text, &self->program));
    self->kernel = kdki_cl.CreateKernel(self->program->handle, "kickdrift", &error);
    if (!error) self->queue = kdki_cl.CreateCommandQueue(device->context, device->id, 0, &error);
    return outcome(self, error, "starting");
}

built_program *kdki_program_of(const launcher *self)
{
    return self->program;
}

static void release_buffers(launcher *self)
{
    for (int i = 0; i < BUFFERS; i++) {
        if (self->buffers[i]) kdki_cl.ReleaseMemObject(self->buffers[i]);
        self->buffers[i] = NULL;
    }
}

void kdki_launcher_destroy(launcher *self)
{
    if (self && !kdki_is_forked()) {
        release_buffers(self);
        if (self->kernel) kdki_cl.ReleaseKernel(self->kernel);
        if (self->queue) kdki_cl.ReleaseCommandQueue(self->queue);
    }
    free(self);
}

static int32_t run_threads(const launcher *self, uint64_t pitch, uint64_t first, uint64_t end)
{
    const uint64_t numbers[] = {pitch, first, end};
    const size_t group = GROUP, threads = round_up(larger(end - first, 1), GROUP);
    int32_t error = 0;
    for (uint32_t i = 0; !error && i < COUNT_OF(numbers); i++)
        error = kdki_cl.SetKernelArg(self->kernel, BUFFERS + i, sizeof *numbers, &numbers[i]);
    if (!error)
        error =
            kdki_cl.EnqueueNDRangeKernel(self->queue, self->kernel, 1, NULL, &threads, &group, 0, NULL, NULL);
    return error ? error : kdki_cl.Finish(self->queue);
}

static int32_t make_buffer(launcher *self, buffer_name buffer, size_t size)
{
    int32_t error;
    if (self->buffers[buffer]) kdki_cl.ReleaseMemObject(self->buffers[buffer]);
    self->buffers[buffer] = kdki_cl.CreateBuffer(self->device->context, CL_MEM_READ_WRITE,
                                                 larger(size, sizeof(double)), NULL, &error);
    return error ? error : kdki_cl.SetKernelArg(self->kernel, buffer, sizeof(cl_mem), &self->buffers[buffer]);
}

/* A driver finds room for a buffer only when that is first used, so the kernel is run for no bodies. */
static kdk_status find_room(launcher *self, int32_t error)
{
    if (!error) error = run_threads(self, 0, 0, 0);
    return outcome(self, error == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error,
                   "making room");
}

kdk_status kdki_reserve_buffers(launcher *self, const size_t sizes[BUFFERS])
{
    int32_t error = 0;
    release_buffers(self);
    if (!sizes) return KDK_OK;
    for (buffer_name i = 0; !error && i < BUFFERS; i++) error = make_buffer(self, i, sizes[i]);
    return find_room(self, error);
}

kdk_status kdki_resize_buffer(launcher *self, buffer_name buffer, size_t size)
{
    return find_room(self, make_buffer(self, buffer, size));
}

kdk_status kdki_copy_buffer(launcher *self, buffer_name buffer, size_t from, size_t to, size_t size)
{
    if (size == 0) return KDK_OK;
    cl_mem both = self->buffers[buffer];
    return outcome(self, kdki_cl.EnqueueCopyBuffer(self->queue, both, both, from, to, size, 0, NULL, NULL),
                   "copying bodies");
}

kdk_status kdki_write_buffer(launcher *self, buffer_name buffer, size_t offset, size_t size, const void *from)
{
    if (size == 0) return KDK_OK;
    return outcome(self,
                   kdki_cl.EnqueueWriteBuffer(self->queue, self->buffers[buffer], true, offset, size, from, 0,
                                              NULL, NULL),
                   "taking bodies");
}

kdk_status kdki_read_buffer(launcher *self, buffer_name buffer, size_t offset, size_t size, void *to)
{
    if (size == 0) return KDK_OK;
    return outcome(
        self,
        kdki_cl.EnqueueReadBuffer(self->queue, self->buffers[buffer], true, offset, size, to, 0, NULL, NULL),
        "giving bodies back");
}

kdk_status kdki_launch(launcher *self, size_t count, size_t pitch)
{
    int32_t error = 0;
    for (size_t first = 0; !error && first < count; first += BODIES_IN_LAUNCH)
        error = run_threads(self, pitch, first, smaller(count, first + BODIES_IN_LAUNCH));
    return outcome(self, error, "stepping");
}
