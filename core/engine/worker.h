/* A tile, with what its stepper, events and watchers keep for it, and the sequence that every step goes
 * through: the step, its events, the watchers. A thread runs that sequence, and a GPU's kernel is recorded
 * from it. */
#pragma once

#include "core/engine/engine.h"

enum { LARGEST_BATCH = 256 };

typedef struct {
    const engine *engine;
    tile *tile;
    interval step;
    event_search *events;                         /* NULL if there are none */
    void (*release_events)(event_search *events); /* a worker may outlive its engine */
    void *watchers[MAX_WATCHERS];

    /* For its schedule. */
    size_t capacity;
    void *waiting;              /* the schedule's own bytes, which start as zeros */
    size_t *lanes, *more_lanes; /* room for two lists of them */
    size_t next, end,
        batch[LARGEST_BATCH]; /* the bodies that it has claimed: a range, or that part of a list */
    int64_t last_step;        /* that all its bodies take, with a fixed step */
    bool has_lost_sources;    /* with which their stretch has ended */
} worker;

/* Gives NULL without memory. */
worker *kdki_worker_create(kdk_system *system, const engine *engine, size_t capacity, bool holds_sources);
void kdki_worker_destroy(worker *self);

/* Call when bodies have been added, and again if must_begin_again. */
void kdki_begin(worker *self);
/* Call after each of the stepper's steps. */
void kdki_observe_step(worker *self);
/* The part of those in which the events and the watchers look, for an interval that no stepper has made. */
void kdki_show_step(worker *self);
/* Gives the bodies the doubts that the forces have marked them with. */
void kdki_apply_marks(worker *self);
/* Hands the system what the worker has counted and found. */
void kdki_collect(worker *self);

static inline void take_steps(worker *self, int64_t count)
{
    self->engine->stepper->step(self->tile, &self->step, count);
}

/* An adaptive step hands its last slopes on, which a jump has spoilt. */
static inline bool must_begin_again(const worker *self)
{
    return self->step.has_jumped && self->step.stages;
}

/* Call before any lane leaves the tile, or is copied. */
static inline void flush_events(const worker *self)
{
    if (self->events) self->engine->events->flush(self->events);
}
