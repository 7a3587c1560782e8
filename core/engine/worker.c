#include "worker.h"

#include "core/state/radii.h"
#include "core/tile/touches.h"

#include <stdlib.h>

#define FOR_WATCHERS(i, function)                                                                            \
    for (size_t i = 0; (i) < self->engine->watchers.count; (i)++)                                            \
        if (self->engine->watchers.at[i]->function)

static void lay_out(tile *tile, void *context)
{
    worker *self = context;
    const engine *engine = self->engine;
    const unsigned needs = engine->watchers.needs;
    engine->stepper->lay_out(tile, self->step.stepper, engine->method, needs);
    FOR_WATCHERS(i, lay_out) engine->watchers.at[i]->lay_out(tile, self->watchers[i]);
    if (self->events) engine->events->lay_out(self->events, tile, &self->step);
    kdki_take_rows(tile, &self->step.outcome, 1);
    if (needs & MOVES_BODIES) kdki_take_rows(tile, &self->step.jumped, 1);
}

static bool equip(worker *self, kdk_system *system, bool holds_sources)
{
    const engine *engine = self->engine;
    self->step.needs = engine->watchers.needs;
    self->step.stepper = kdki_array_create(engine->stepper->own_size, 1);
    self->lanes = kdki_array_create(self->capacity, sizeof *self->lanes);
    self->more_lanes = kdki_array_create(self->capacity, sizeof *self->lanes);
    self->waiting = calloc(1, engine->waiting_size + 1);
    bool whole = self->step.stepper && self->lanes && self->more_lanes && self->waiting;
    for (size_t i = 0; whole && i < engine->watchers.count; i++)
        whole = (self->watchers[i] = kdki_array_create(engine->watchers.at[i]->own_size, 1));
    if (whole && self->step.needs & HAS_EVENTS) whole = (self->events = calloc(1, engine->events->own_size));
    if (!whole || !(self->tile = kdki_tile_create(system, &engine->laws, self->capacity, lay_out, self)))
        return false;
    hold_sources(self->tile, holds_sources);
    if (holds_sources && self->step.needs & ACTS_ON_SOURCES) self->step.needs |= READS_PATH;
    if (holds_sources && self->step.needs & ACTS_ON_SOURCES && kdki_radii_of(system) &&
        !(self->tile->touches = kdki_make_touches(self->capacity)))
        return false;
    FOR_WATCHERS(i, add_events)
    engine->watchers.at[i]->add_events(self->tile, self->watchers[i], self->events);
    return !self->events || engine->events->equip(self->events, self->capacity);
}

worker *kdki_worker_create(kdk_system *system, const engine *engine, size_t capacity, bool holds_sources)
{
    worker *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->engine = engine;
    made->release_events = engine->events->release;
    made->capacity = capacity;
    if (equip(made, system, holds_sources)) return made;
    kdki_worker_destroy(made);
    return NULL;
}

void kdki_worker_destroy(worker *self)
{
    if (!self) return;
    if (self->events) self->release_events(self->events);
    free(self->events);
    kdki_tile_destroy(self->tile);
    kdki_array_destroy(self->step.stepper);
    free(self->waiting);
    kdki_array_destroy(self->lanes);
    kdki_array_destroy(self->more_lanes);
    for (size_t i = 0; i < MAX_WATCHERS; i++) kdki_array_destroy(self->watchers[i]);
    free(self);
}

static void constrain(worker *self)
{
    if (!self->step.jumped) return;
    self->step.has_jumped = false;
    self->tile->laws->kernels->fill(self->tile->count, self->step.jumped, 0);
    FOR_WATCHERS(i, constrain)
    self->engine->watchers.at[i]->constrain(self->tile, self->watchers[i], &self->step);
}

void kdki_show_step(worker *self)
{
    if (self->events) self->engine->events->look(self->events);
    FOR_WATCHERS(i, look) self->engine->watchers.at[i]->look(self->tile, self->watchers[i], &self->step);
    if (!self->step.has_jumped) return;
    tile *tile = self->tile;
    tile->nan_free = 0; /* wrapping an infinity makes a NaN */
    if (tile->roughness) tile->laws->kernels->forget_last_a(tile->count, tile->roughness, self->step.jumped);
}

void kdki_apply_marks(worker *self)
{
    const tile *tile = self->tile;
    const kdk_system *system = tile->system;
    void *marked = tile->view.marked;
    const size_t count = marked ? tile->laws->kernels->list_nonzero(tile->count, marked, self->lanes) : 0;
    for (const size_t *lane = self->lanes; lane < self->lanes + count; lane++) {
        const int mark = (int)value_at(marked, *lane, system->width);
        if (!is_stopped(system, body_at(tile, *lane)))
            add_status(system, body_at(tile, *lane), mark == PLUGINS_MARK ? KDK_BODY_OUTSIDE : mark);
        put_value(marked, *lane, system->width, 0);
    }
}

static void look(worker *self)
{
    const stepper *stepper = self->engine->stepper;
    if (self->step.needs) kdki_show_step(self);
    if (stepper->look_ahead) stepper->look_ahead(self->tile, &self->step);
    if (self->tile->view.marked && !self->tile->laws->recorder) kdki_apply_marks(self);
}

void kdki_begin(worker *self)
{
    self->step.is_instant = true;
    constrain(self);
    self->step.has_jumped = false;
    FOR_WATCHERS(i, begin) self->engine->watchers.at[i]->begin(self->tile, self->watchers[i]);
    self->engine->stepper->begin(self->tile, &self->step);
    if (self->tile->touches) kdki_find_touches(self->tile, &self->step);
    look(self);
}

void kdki_observe_step(worker *self)
{
    if (self->tile->touches) kdki_find_touches(self->tile, &self->step);
    constrain(self);
    look(self);
    if (self->tile->touches) kdki_find_later_touches(self->tile, &self->step);
}

void kdki_collect(worker *self)
{
    tile *tile = self->tile;
    kdk_system *system = tile->system;
    if (self->events) kdki_move_crossings(&system->crossings, &tile->crossings);
    if (tile->warning) kdki_warn(&system->warnings, "%s", tile->warning);
    system->tally.drops_a |= tile->drops_a;
    system->tally.body_steps += tile->body_steps;
    tile->warning = NULL;
    tile->drops_a = false;
    tile->body_steps = 0;
}
