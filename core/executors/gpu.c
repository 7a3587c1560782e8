/* The executor that gives each body a thread of a GPU. As many as fit go there at once, and stay until they
 * are done or somebody asks for them: see download_bodies. */
#include "core/base/stopwatch.h"
#include "core/executors/executor.h"
#include "core/executors/staging.h"

#include <stdio.h>
#include <stdlib.h>

#define LAUNCH_SECONDS 0.1
enum { FIRST_ATTEMPTS = 16, MOST_GROWTH = 8 };

typedef struct {
    executor base;
    device_copy copy;
    kdk_system *system;
    staging staging;
    work_queue queue;  /* that the bodies on the device came from */
    stretch whole;     /* its stretch, with no limit on fixed steps */
    size_t first, end; /* they are between these */
    double attempts;   /* at adaptive steps, in one launch */
    executor *threads; /* for a sample's last step, whose interpolant they keep */
    size_t left_to_threads;
    kdk_status failure;
    char message[MESSAGE_SIZE];
} gpu;

/* The clocks may have gone on without the bodies, so none can be trusted. An observer's download may be what
 * failed, so the failure is kept until the call ends. */
static kdk_status note(gpu *self, kdk_status status)
{
    kdk_system *system = self->system;
    if (self->failure) return FAIL(self->failure, "%s", self->message);
    if (!status) return KDK_OK;
    self->failure = status;
    snprintf(self->message, sizeof self->message, "%s", kdk_error_message());
    self->staging.count = 0;
    system->device_copy = NULL;
    for (size_t body = 0; body < system->count; body++)
        if (!is_stopped(system, body)) statuses_of(system)[body] = KDK_BODY_UNCONVERGED;
    return status;
}

static kdk_status download(device_copy *copy)
{
    gpu *self = (gpu *)((char *)copy - offsetof(gpu, copy));
    USE_DEFAULT_FLOAT_MODE;
    self->system->device_copy = NULL;
    return note(self, kdki_download(&self->staging, &self->queue));
}

/* With a fixed step each body gets all its steps to the goal, and so needs nothing for later stretches. */
static kdk_status upload(gpu *self, const work_queue *queue)
{
    self->whole = *queue->stretch;
    self->whole.steps = MAX_STEPS;
    self->queue = *queue;
    self->queue.stretch = &self->whole;
    self->queue.threads = 1;
    self->queue.next = self->first;
    self->system->device_copy = &self->copy;
    self->attempts = FIRST_ATTEMPTS;
    const kdk_status status = kdki_upload(&self->staging, &self->queue);
    self->end = first_left(self->staging.kernel.worker, &self->queue);
    return note(self, status);
}

/* Gives the number of bodies that need more attempts at adaptive steps. */
static size_t launch(gpu *self, const work_queue *queue)
{
    const double start = seconds_now();
    size_t unfinished = 0;
    note(self, kdki_launch_staged(&self->staging, queue->deadline ? self->attempts : queue->stretch->steps,
                                  &unfinished));
    const double growth = fmin(LAUNCH_SECONDS / (seconds_now() - start), MOST_GROWTH);
    self->attempts = fmin(ceil(self->attempts * growth), MOST_STEPS_IN_STRETCH);
    self->system->tally.drops_a = true;
    return unfinished;
}

/* Gives whether all bodies have gone as far as the queue says, or for a sample all but their last step. */
static bool run_on_device(gpu *self, work_queue *queue)
{
    kdk_system *system = self->system;
    const size_t held = crossing_bytes(&system->crossings);
    for (;;) {
        double start = seconds_now();
        if (self->failure || (!system->device_copy && upload(self, queue))) return false;
        queue->transfer_seconds += seconds_now() - start;
        const size_t unfinished = launch(self, queue);
        const bool holds_all = self->first == 0 && self->end >= system->count;
        if (queue->deadline == 0 && holds_all) return true;
        if (unfinished == 0) {
            start = seconds_now();
            if (download_bodies(system)) return false;
            queue->transfer_seconds += seconds_now() - start;
            self->first = self->end < system->count ? self->end : 0;
            if (self->first == 0) return true;
        }
        if (queue->deadline == 0) continue;
        if (seconds_now() > queue->deadline ||
            crossing_bytes(&system->crossings) - held > CROSSING_BYTES_IN_STRETCH) {
            queue->first_unfinished = self->first + self->staging.count - unfinished;
            return false;
        }
    }
}

static kdk_status run(executor *base, work_queue *queue)
{
    gpu *self = (gpu *)base;
    if (self->left_to_threads == SIZE_MAX && run_on_device(self, queue) && queue->step_starts)
        self->left_to_threads = 0;
    if (self->left_to_threads == SIZE_MAX) return note(self, KDK_OK);
    queue->next = self->left_to_threads;
    self->threads->run(self->threads, queue);
    self->left_to_threads = queue->first_unfinished;
    return KDK_OK;
}

static kdk_status open_call(executor *base)
{
    gpu *self = (gpu *)base;
    self->failure = KDK_OK;
    self->first = 0;
    self->left_to_threads = SIZE_MAX;
    return kdki_open_staging(&self->staging);
}

static kdk_status close_call(executor *base)
{
    gpu *self = (gpu *)base;
    download_bodies(self->system);
    kdki_close_large_staging(&self->staging);
    return note(self, KDK_OK);
}

static void destroy(executor *base)
{
    gpu *self = (gpu *)base;
    if (self->threads) self->threads->destroy(self->threads);
    kdki_free_staging(&self->staging);
    free(self);
}

static void warn_of_device(kdk_system *system, bool is_inexact)
{
    const gpu_device *device = system->settings.device;
    if (device->info.is_cpu)
        kdki_warn(&system->warnings,
                  "%s is no GPU, but this machine's CPU through %s; `auto` is faster there. " DRIVER_ADVICE,
                  device->backend, device->platform);
    if (is_inexact)
        kdki_warn(
            &system->warnings,
            "this run calls a function such as sin, exp or log, or turns a force, for which a GPU has "
            "functions "
            "of its own: the result is outside the bit contract, and may differ from the CPU's in the last "
            "digits");
}

kdk_status kdki_gpu_create(executor **made, kdk_system *system, const engine *engine)
{
    if (engine->laws.sources.term && engine->laws.sources.count == system->count &&
        system->count <= MOST_SOURCES_ON_GPU) {
        kdki_warn(&system->warnings,
                  "the GPU has nothing to do: every body is a source, and the CPU steps those");
        return kdki_threads_create(made, system, engine);
    }
    gpu *self = calloc(1, sizeof *self);
    if (!(*made = (executor *)self)) return FAIL_MEMORY();
    self->base = (executor){open_call, close_call, run, destroy, NULL};
    self->copy.download = download;
    self->system = system;
    const job_kernel *kernel = &self->staging.kernel;
    kdk_status status = kdki_make_job_kernel(&self->staging.kernel, system, engine);
    if (status || (status = kdki_threads_create(&self->threads, system, engine))) return status;
    if (!kernel->printed.is_inexact) self->base.is_proven = &kdki_program_of(kernel->launcher)->is_proven;
    warn_of_device(system, kernel->printed.is_inexact);
    return KDK_OK;
}
