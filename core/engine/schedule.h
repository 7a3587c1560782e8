/* How bodies come into a worker's lanes and leave them. With a fixed step a tile's bodies go through a
 * stretch together. With adaptive steps a lane whose body is done goes to the next, so that one hard orbit
 * holds up no other. */
#pragma once

#include "core/engine/worker.h"

/* The bodies that the workers of one stretch draw on, and how far to take them. */
typedef struct {
    const stretch *stretch;
    kdk_system *pool_owner; /* which lends its threads */
    bool takes_sources;     /* and no other bodies */
    int threads;            /* that are worth waking; the executor lowers it to those that it uses */
    atomic_size_t next;
    double transfer_seconds; /* that the executor spent on moving bodies */

    /* With adaptive steps, a stretch ends by the clock on the wall. Otherwise this is 0. */
    double deadline;
    atomic_size_t first_unfinished; /* SIZE_MAX unless the time ran out */
    kdk_system *step_starts;   /* among samples: a copy that is left at the start of each body's last step */
    double barrier, direction; /* the time at which the sources' ephemeris ends, or NaN */
    bool sources_land;         /* on it, since it is an event and no end of their steps */
} work_queue;

typedef struct schedule {
    size_t (*tile_size)(const kdk_system *system, const engine *engine);
    /* Takes bodies from the queue, if enough lanes are free, and gives whether it has. */
    bool (*fill)(worker *worker, work_queue *queue);
    /* After a step or an instant, lets go of the bodies that are done. Gives whether the rest must begin
     * again. */
    bool (*release)(worker *worker, const work_queue *queue);
    /* Hands back all bodies as they are, with their outcomes. */
    void (*put_back)(worker *worker, const work_queue *queue);
    size_t own_size; /* of a worker's `waiting` */
} schedule;

extern const schedule kdki_fixed_schedule, kdki_adaptive_schedule, kdki_grid_schedule;

/* The adaptive schedule's `fill`. Unless it `claims` more, it takes only the bodies of the worker's batch. */
bool kdki_fill_lanes(worker *worker, work_queue *queue, bool claims);

/* Whether a body's last step holds the time already. */
static inline bool step_holds(double from, double to, double t)
{
    return ((from < to) & (t < to)) | ((from > to) & (t > to));
}

/* The array in which a system that runs ahead keeps each body's last interpolant, and then its dt. */
extern const array_spec kdki_interpolants;

/* The first body that a worker has not taken up, as far as it can tell. */
static inline size_t first_left(const worker *worker, const work_queue *queue)
{
    return worker->next < worker->end ? worker->batch[worker->next] : queue->next;
}

/* Lists the lanes that have an outcome, gives their bodies any status that it is, and gives their number. */
static inline size_t apply_outcomes(worker *worker)
{
    const tile *tile = worker->tile;
    const kdk_system *system = tile->system;
    const size_t count = tile->laws->kernels->list_nonzero(tile->count, worker->step.outcome, worker->lanes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t lane = worker->lanes[i], body = body_at(tile, lane);
        const double outcome = value_at(worker->step.outcome, lane, system->width);
        if (is_stopped(system, body)) continue; /* it only keeps its lane: see frozen.h */
        worker->lanes[kept++] = lane;
        if (outcome > 0) add_status(system, body, (int)outcome);
        if (is_stopped(system, body)) stop_times_of(system)[body] = time_in(worker->step.to, lane);
    }
    return kept;
}

static inline void clear_outcomes(worker *worker)
{
    worker->tile->laws->kernels->fill(worker->tile->count, worker->step.outcome, 0);
    worker->step.has_outcome = false;
}
