/* The executor that gives each thread a worker. */
#include "core/base/stopwatch.h"
#include "core/executors/executor.h"

#include <stdlib.h>

enum { STEPS_BETWEEN_CLOCKS = 8 };

typedef struct {
    executor base;
    work_queue *queue;
    int count;
    worker *workers[];
} threads;

static void pause_work(worker *self, work_queue *queue)
{
    size_t first = first_left(self, queue);
    for (size_t lane = 0; lane < self->tile->count; lane++) first = smaller(first, body_at(self->tile, lane));
    self->engine->schedule->put_back(self, queue);
    atomic_size_t *least = &queue->first_unfinished;
    for (size_t seen = *least; first < seen && !atomic_compare_exchange_weak(least, &seen, first);) {
    }
}

void kdki_work(worker *self, work_queue *queue)
{
    const schedule *schedule = self->engine->schedule;
    tile *tile = self->tile;
    tile->pool_owner = queue->pool_owner;
    self->next = self->end = 0;
    bool begins = false;
    for (unsigned steps = 1; (begins |= schedule->fill(self, queue)), tile->count; steps++) {
        if (begins) {
            kdki_begin(self);
            if ((begins = schedule->release(self, queue)) || !tile->count) continue;
        }
        take_steps(self, self->step.needs ? 1 : self->last_step - self->step.number);
        kdki_observe_step(self);
        begins = schedule->release(self, queue);
        if (queue->deadline == 0 || steps % STEPS_BETWEEN_CLOCKS != 0) continue;
        if (seconds_now() > queue->deadline || crossing_bytes(&tile->crossings) > CROSSING_BYTES_IN_STRETCH) {
            pause_work(self, queue);
            return;
        }
    }
}

static void work(void *context, int index)
{
    const threads *self = context;
    kdki_work(self->workers[index], self->queue);
}

static kdk_status run(executor *base, work_queue *queue)
{
    threads *self = (threads *)base;
    tally *total = &self->workers[0]->tile->system->tally;
    int used = 1;
    self->queue = queue;
    queue->threads = queue->threads < self->count ? queue->threads : self->count;
    if (queue->threads > 1)
        used = kdki_pool_run(&queue->pool_owner->pool, queue->threads, work, self);
    else
        work(self, 0);
    if (used > total->threads_used) total->threads_used = used;
    for (int i = 0; i < used; i++) kdki_collect(self->workers[i]);
    return KDK_OK;
}

static void destroy(executor *base)
{
    threads *self = (threads *)base;
    for (int i = 0; i < self->count; i++) kdki_worker_destroy(self->workers[i]);
    free(self);
}

kdk_status kdki_threads_create(executor **made, kdk_system *system, const engine *engine)
{
    const size_t size = engine->schedule->tile_size(system, engine);
    const size_t count =
        smaller(larger((system->arrays.room + size - 1) / size, 1), (size_t)engine->laws.thread_limit);
    threads *self = calloc(1, sizeof *self + count * sizeof(worker *));
    if (!(*made = (executor *)self)) return FAIL_MEMORY();
    self->base = (executor){.run = run, .destroy = destroy};
    for (; (size_t)self->count < count; self->count++)
        if (!(self->workers[self->count] = kdki_worker_create(system, engine, size, false)))
            return FAIL_MEMORY();
    return KDK_OK;
}
