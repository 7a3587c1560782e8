/* The executor of an ensemble. It joins some thousands of systems at a time, size by size, and leaves their
 * steps to the threads' executor. */
#include "core/base/stopwatch.h"
#include "core/engine/joined_system.h"
#include "core/executors/executor.h"
#include "core/state/ends.h"

#include <stdlib.h>

/* With fewer, lanes would stand idle for too much of the time while the last systems finish. */
enum { BODIES_FOR_A_THREAD = 1 << 16 };

typedef struct {
    executor base;
    kdk_system *system;
    planner *plan;
    size_t span;                            /* of the bodies whose systems are joined at a time */
    joined_system joined[MOST_MEMBERS + 1]; /* by size */
    executor *executors[MOST_MEMBERS + 1];
} ensemble;

static kdk_status need_size(ensemble *self, int size)
{
    if (self->executors[size]) return KDK_OK;
    joined_system *joined = &self->joined[size];
    kdk_status status =
        kdki_make_joined(joined, self->system, size, smaller(self->span, self->system->count / (size_t)size));
    if (status || (status = self->plan(joined->system, &self->executors[size]))) kdki_free_joined(joined);
    return status;
}

/* A bit for each number of moving members that a system has whose last member is in that range. */
static unsigned sizes_among(const kdk_system *system, size_t first, size_t end)
{
    size_t members[MOST_MEMBERS];
    unsigned sizes = 0;
    for (size_t body = first; body < end; body++)
        if (is_last_member(system, body)) sizes |= 1U << kdki_moving_members(system, body, members);
    return sizes;
}

/* Steps the systems that are loaded, which threads cannot fail to do. Gives whether the time has sufficed. */
static bool run_joined(const ensemble *self, int size, const work_queue *queue, const stretch *stretch)
{
    work_queue own = *queue;
    own.stretch = stretch;
    own.next = 0;
    own.first_unfinished = SIZE_MAX;
    self->executors[size]->run(self->executors[size], &own);
    return own.first_unfinished == SIZE_MAX;
}

/* Takes a system that has merged at the time t, within a fixed step, through the rest of that step and of the
 * stretch. */
static kdk_status catch_up(ensemble *self, const work_queue *queue, size_t body, double t)
{
    const stretch own = stretch_for(self->system, body, queue->stretch);
    const step_range all = step_range_of(clock_of(self->system, body), &own);
    for (;;) {
        const step_count done = kdki_steps_until(all.clock, t);
        if (done.steps >= all.steps) return KDK_OK;
        const double next = clock_time(all.clock, done.lands ? all.steps : done.steps + 1, 0);
        body_clock clock = done.lands ? all.clock : clock_from(t, next - t);
        if (done.lands) clock.steps += done.steps;

        size_t members[MOST_MEMBERS];
        const int size = kdki_moving_members(self->system, body, members);
        if (size == 0) return KDK_OK;
        TRY(need_size(self, size));
        joined_system *joined = &self->joined[size];
        memcpy(joined->bodies, members, (size_t)size * sizeof *members);
        kdki_load_joined(joined, 1);
        *(clocks_of(joined->system) ? clocks_of(joined->system) : &joined->system->clock) = clock;
        run_joined(self, size, queue, &(stretch){TAKE_STEPS, done.lands ? all.steps - done.steps : 1, 0});
        t = kdki_store_joined(joined) ? *stop_times_of(joined->system) : next;
    }
}

/* Adds to `sizes` what merging leaves for later. */
static kdk_status run_size(ensemble *self, work_queue *queue, size_t first, size_t end, int size,
                           unsigned *sizes)
{
    TRY(need_size(self, size));
    joined_system *joined = &self->joined[size];
    size_t count = 0, members[MOST_MEMBERS];
    for (size_t body = first; body < end; body++)
        if (is_last_member(self->system, body) && kdki_moving_members(self->system, body, members) == size)
            memcpy(joined->bodies + count++ * (size_t)size, members, (size_t)size * sizeof *members);
    kdki_load_joined(joined, count);
    if (!run_joined(self, size, queue, queue->stretch)) queue->first_unfinished = first;
    if (!kdki_store_joined(joined)) return KDK_OK;
    if (self->system->settings.adapts) *sizes |= 1U << (size - 1);
    for (size_t i = 0; !self->system->settings.adapts && i < count; i++) {
        if (!is_stopped(joined->system, i)) continue;
        kdki_moving_members(self->system, joined->bodies[i * (size_t)size], members);
        TRY(catch_up(self, queue, *members, stop_times_of(joined->system)[i]));
    }
    return KDK_OK;
}

/* A system that has merged is smaller. With adaptive steps it goes on among its new size, and with a fixed
 * one it has caught up, and must not be met again. */
static kdk_status run(executor *base, work_queue *queue)
{
    ensemble *self = (ensemble *)base;
    const kdk_system *system = self->system;
    for (size_t first = queue->next, end; first < system->count; first = end) {
        end = smaller(first + self->span, system->count);
        unsigned sizes = sizes_among(system, first, end);
        for (int k = 0; k < MOST_MEMBERS; k++) {
            const int size = system->settings.adapts ? MOST_MEMBERS - k : k + 1;
            if (sizes >> size & 1) TRY(run_size(self, queue, first, end, size, &sizes));
        }
        if (queue->first_unfinished == first && system->settings.adapts) break;
        if (queue->deadline == 0 || end == system->count || seconds_now() < queue->deadline) continue;
        queue->first_unfinished = end;
        break;
    }
    return KDK_OK;
}

static void destroy(executor *base)
{
    ensemble *self = (ensemble *)base;
    for (int size = 1; size <= MOST_MEMBERS; size++) kdki_free_joined(&self->joined[size]);
    free(self);
}

kdk_status kdki_ensemble_create(executor **made, kdk_system *system, planner *plan)
{
    ensemble *self = calloc(1, sizeof *self);
    if (!(*made = (executor *)self)) return FAIL_MEMORY();
    const int threads = system->settings.threads ? system->settings.threads : kdk_default_threads();
    self->base = (executor){.run = run, .destroy = destroy};
    self->system = system;
    self->plan = plan;
    self->span = BODIES_FOR_A_THREAD * (size_t)threads;
    const unsigned sizes = sizes_among(system, 0, system->count);
    for (int size = 1; size <= MOST_MEMBERS; size++)
        if (sizes >> size & 1) TRY(need_size(self, size));
    return KDK_OK;
}
