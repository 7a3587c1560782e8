/* A tile, with what its stepper and its watchers keep for it. */
#ifndef KICKDRIFT_ENGINE_WORKER_H
#define KICKDRIFT_ENGINE_WORKER_H

#include "core/engine/engine.h"

typedef struct {
    const engine *engine;
    tile *tile;
    void *stepper, *watchers[MAX_WATCHERS];
    void (*releases[MAX_WATCHERS])(void *own); /* a worker may outlive its engine */
    kdk_operand dt;
    axes start_x, start_v, start_rate;
    interval step;
    void *fraction; /* of a step, at which it is cut short */
    /* With a fixed step, for the interval. */
    double *from, *to;
    void *cut_dt;
    int64_t steps;    /* of the stretch that are done */
    size_t relays[2]; /* the entries of the trail that the first of them took, and the last */
    size_t *lanes;    /* room for a list of them */
    bool drops_a;     /* some tile of this stretch has ended without its accelerations */
} worker;

/* Gives NULL without memory. */
worker *kdki_worker_create(kdk_system *system, const engine *engine, size_t capacity);
void kdki_worker_destroy(worker *worker);
/* Shows the worker's interval to the watchers that move bodies, or to the others. */
void kdki_let_look(worker *worker, bool movers);

/* Lets the watchers cut the interval short, and gives whether any has lowered the worker's fraction. */
bool kdki_let_locate(worker *worker);
/* Ends each adaptive step at the first thing that would stop or move its body. */
void kdki_cut_at_events(worker *worker);
void kdki_flush_watchers(worker *worker);

static inline void collect_work(worker *worker)
{
    kdki_move_crossings(&worker->tile->system->crossings, &worker->tile->crossings);
    worker->tile->system->tally.drops_a |= worker->drops_a;
    worker->drops_a = false;
    worker->tile->system->tally.body_steps += worker->tile->body_steps;
    worker->tile->body_steps = 0;
}

static inline bool has_own_rate(const law_set *laws)
{
    return laws->first_order || has_kinetic_rule(laws);
}

#endif
