/* Takes bodies through a stretch of adaptive steps. A lane whose body is done is given to the next, so that
 * one hard orbit holds up no other. */
#ifndef KICKDRIFT_ENGINE_ADAPTIVE_SCHEDULE_H
#define KICKDRIFT_ENGINE_ADAPTIVE_SCHEDULE_H

#include "core/engine/worker.h"
#include "core/executors/executor.h"

enum { LARGEST_BATCH = 256 };

/* The bodies that the threads of a stretch draw on. */
typedef struct {
    const stretch *stretch;
    const outing *outing;
    size_t batch; /* bodies that a thread claims at once */
    /* With sources: whether it is their turn, and the time at which their record ends or else NaN. */
    bool takes_sources;
    double barrier, direction;
    atomic_size_t next;
    atomic_size_t first_unfinished; /* SIZE_MAX unless the time ran out */
} queue;

typedef struct {
    worker *worker;
    size_t capacity;
    notice *notices;
    size_t *covering; /* room for a list of lanes */
    queue *queue;
    size_t batch[LARGEST_BATCH], next, end; /* the bodies that it has claimed, and which of them are left */
} roamer;

/* The array in which a system that has a follower keeps each body's last interpolant, and then its dt. */
extern const array_spec kdki_interpolants;

static inline bool is_past_barrier(const queue *queue, double t)
{
    return t * queue->direction >= queue->barrier * queue->direction;
}

/* Whether the barrier comes before the stretch's target. */
static inline bool ends_at_barrier(const queue *queue)
{
    return is_past_barrier(queue, queue->stretch->target) && queue->stretch->target != queue->barrier;
}

/* Takes more bodies from the queue, if enough lanes are free, and gives whether it has. */
bool kdki_refill(roamer *roamer);
/* Writes those lanes' bodies, with their times and statuses, into the system or its follower. */
void kdki_put_roamers(const roamer *roamer, const size_t *lanes, size_t count, const kdk_system *to);
/* Goes on until the queue is empty or the time is up. */
void kdki_roam(roamer *roamer, queue *queue);

#endif
