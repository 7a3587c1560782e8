#include "ephemeris_writer.h"

#include "core/engine/schedule.h"
#include "core/state/restart_point.h"
#include "core/steppers/controller.h"

kdk_status kdki_start_ephemeris_writer(ephemeris_writer *self, kdk_system *system, const engine *engine)
{
    self->engine = *engine;
    self->engine.watchers = (watcher_set){.count = 0};
    self->worker = kdki_worker_create(system, &self->engine, engine->laws.sources.count, true);
    return self->worker ? KDK_OK : FAIL_MEMORY();
}

static void set_out(ephemeris_writer *self, kdk_system *pool_owner)
{
    worker *worker = self->worker;
    tile *tile = worker->tile;
    const kdk_system *system = tile->system;
    const lane_times *times = worker->step.stepper;
    kdki_tile_load_sources(tile, pool_owner, &(stretch){TAKE_STEPS, 0, 0});
    void *const *control = kdki_carried(tile, kdki_control.name);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const size_t body = body_at(tile, lane);
        for (int row = 0; row < state_rows(system); row++)
            put_value(tile->rows[row], lane, system->width, restart_row(system, RESTART_STATE + row)[body]);
        for (int row = 0; row < CONTROL_ROWS; row++)
            put_value(control[row], lane, system->width, restart_row(system, RESTART_CONTROL + row)[body]);
        kdki_set_direction(system, control, lane, body, self->direction);
        (*times->steps)[lane] = restart_row(system, RESTART_STEPS)[body];
        times->now[lane] = self->restart_time;
        times->goal[lane] = times->limit[lane] = self->direction * INFINITY;
    }
    clear_outcomes(worker);
    kdki_begin(worker);
    self->engine.laws.sources.ephemeris->count = 0;
    self->window_start = self->restart_time * self->direction;
    self->has_failed = false;
}

static double reached(const ephemeris_writer *self)
{
    return *((const lane_times *)self->worker->step.stepper)->now * self->direction;
}

static void take_step(ephemeris_writer *self)
{
    worker *worker = self->worker;
    interval *step = &worker->step;
    self->has_failed = step->has_outcome;
    if (self->has_failed) return;
    take_steps(worker, 1);
    kdki_observe_step(worker);
    if (time_in(step->from, 0) != time_in(step->to, 0))
        kdki_append_interpolant(self->engine.laws.sources.ephemeris, step->interpolate(step),
                                worker->tile->system->width, time_in(step->from, 0), time_in(step->to, 0));
}

window kdki_write_window(ephemeris_writer *self, kdk_system *pool_owner, const time_span *span, double until)
{
    const kdk_system *system = self->worker->tile->system;
    ephemeris *orbits = self->engine.laws.sources.ephemeris;
    const double restart_time = restart_row(system, RESTART_TIME)[*self->engine.laws.sources.bodies];
    self->worker->tile->pool_owner = pool_owner;
    if (self->edits != system->edits || self->restart_time != restart_time ||
        self->direction != span->direction || span->earliest < self->window_start) {
        self->edits = system->edits;
        self->restart_time = restart_time;
        self->direction = span->direction;
        set_out(self, pool_owner);
    } else if (orbits->count == orbits->room && reached(self) <= span->earliest) {
        orbits->count = 0;
        self->window_start = reached(self);
    }
    while (!self->has_failed && orbits->count < orbits->room && reached(self) <= until) take_step(self);
    const bool is_complete = self->has_failed || orbits->count == orbits->room;
    return (window){is_complete ? reached(self) * self->direction : NAN, reached(self) <= span->earliest,
                    self->has_failed};
}
