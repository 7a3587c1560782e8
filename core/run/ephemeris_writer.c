#include "ephemeris_writer.h"

#include "core/engine/schedule.h"
#include "core/state/restart_point.h"
#include "core/steppers/controller.h"
#include "core/tile/touches.h"

kdk_status kdki_start_ephemeris_writer(ephemeris_writer *self, kdk_system *system, const engine *engine)
{
    self->engine = *engine;
    self->engine.watchers = kdki_part_of(&engine->watchers, true);
    self->worker = kdki_worker_create(system, &self->engine, engine->laws.sources.count, true);
    if (!self->worker) return FAIL_MEMORY();
    self->worker->tile->view.is_private = true;
    return KDK_OK;
}

static void move_value(const tile *tile, void *row, size_t lane, size_t width, void *saved, bool saves)
{
    double *value = (double *)saved + body_at(tile, lane);
    if (saves)
        *value = value_at(row, lane, width);
    else
        put_value(row, lane, width, *value);
}

/* Saves the sources of the writer's tile as restart points, or loads them from those. */
static void move_points(const worker *worker, const body_array *points, bool saves)
{
    const tile *tile = worker->tile;
    const size_t width = tile->system->width;
    const lane_times *times = worker->step.stepper;
    void *const *control = kdki_carried(tile, kdki_control.name);
    for (size_t lane = 0; lane < tile->count; lane++) {
        move_value(tile, times->now, lane, sizeof(double), array_row(points, RESTART_TIME), saves);
        move_value(tile, *times->steps, lane, sizeof(double), array_row(points, RESTART_STEPS), saves);
        for (int row = 0; row < CONTROL_ROWS; row++)
            move_value(tile, control[row], lane, width, array_row(points, RESTART_CONTROL + row), saves);
        for (int row = 0; row < state_rows(tile->system); row++)
            move_value(tile, tile->rows[row], lane, width, array_row(points, RESTART_STATE + row), saves);
    }
}

static int stop_of(const worker *worker, size_t lane)
{
    const int outcome = (int)value_at(worker->step.outcome, lane, worker->tile->system->width);
    return is_stop(outcome) ? outcome : 0;
}

/* When an event has ended the lane's step, or NaN. */
static double time_of_change(const worker *worker, size_t lane)
{
    const interval *step = &worker->step;
    const bool has_jumped = step->jumped && value_at(step->jumped, lane, worker->tile->system->width) != 0;
    return has_jumped || stop_of(worker, lane) ? time_in(step->to, lane) : NAN;
}

static void find_change(ephemeris_writer *self)
{
    const tile *tile = self->worker->tile;
    double first = tile->touches && tile->touches->count ? tile->touches->first_time * self->direction : NAN;
    for (size_t lane = 0; self->engine.watchers.count && lane < tile->count; lane++)
        first = fmin(first, time_of_change(self->worker, lane) * self->direction);
    self->change = first * self->direction;
}

void kdki_change_sources(const ephemeris_writer *self)
{
    const tile *tile = self->worker->tile;
    kdk_system *system = tile->system;
    double *steps = array_row(kdki_find_array(&system->arrays, kdki_step_counts.name), 0);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const size_t body = body_at(tile, lane);
        restart_row(system, RESTART_HASH)[body] = -1;                           /* they set out afresh */
        steps[body] += self->change == restart_row(system, RESTART_TIME)[body]; /* but not for ever */
        if (time_of_change(self->worker, lane) != self->change) continue;
        for (int row = 0; row < state_rows(system); row++)
            copy_item(row_at(system, row), body, tile->rows[row], lane, system->width);
        if (!stop_of(self->worker, lane)) continue;
        add_status(system, body, stop_of(self->worker, lane));
        stop_times_of(system)[body] = self->change;
    }
    kdki_apply_touches(tile, self->change);
}

/* `earliest` is the time of the body that is furthest behind, times the direction. */
static void set_out(ephemeris_writer *self, kdk_system *pool_owner, double earliest)
{
    worker *worker = self->worker;
    tile *tile = worker->tile;
    const kdk_system *system = tile->system;
    const lane_times *times = worker->step.stepper;
    kdki_tile_load_sources(tile, pool_owner, &(stretch){TAKE_STEPS, 0, 0});
    const body_array *points = window_starts_of(system);
    if (!(((const double *)array_row(points, RESTART_TIME))[body_at(tile, 0)] * self->direction <= earliest))
        points = kdki_find_array(&system->arrays, kdki_restart_points.name);
    move_points(worker, points, false);
    for (size_t lane = 0; lane < tile->count; lane++) {
        kdki_set_direction(system, kdki_carried(tile, kdki_control.name), lane, body_at(tile, lane),
                           self->direction);
        times->goal[lane] = times->limit[lane] = self->direction * INFINITY;
    }
    clear_outcomes(worker);
    if (tile->touches) tile->touches->count = 0;
    kdki_begin(worker);
    find_change(self);
    self->engine.laws.sources.ephemeris->count = 0;
    self->window_start = *times->now * self->direction;
    self->has_failed = false;
}

static double reached(const ephemeris_writer *self)
{
    const lane_times *times = self->worker->step.stepper;
    return (isnan(self->change) ? *times->now : self->change) * self->direction;
}

static void take_step(ephemeris_writer *self)
{
    worker *worker = self->worker;
    interval *step = &worker->step;
    self->has_failed = step->has_outcome;
    if (self->has_failed) return;
    take_steps(worker, 1);
    /* The search for events may read this piece, and an event may cut the step short. */
    if (time_in(step->from, 0) != time_in(step->to, 0))
        kdki_append_interpolant(self->engine.laws.sources.ephemeris, step->interpolate(step),
                                worker->tile->system->width, time_in(step->from, 0), time_in(step->to, 0));
    kdki_observe_step(worker);
    find_change(self);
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
        set_out(self, pool_owner, span->earliest);
    } else if (isnan(self->change) && orbits->count == orbits->room && reached(self) <= span->earliest) {
        orbits->count = 0;
        self->window_start = reached(self);
        move_points(self->worker, window_starts_of(system), true);
    }
    while (!self->has_failed && isnan(self->change) && orbits->count < orbits->room && reached(self) <= until)
        take_step(self);
    if (!isnan(self->change)) return (window){self->change, .changes = true};
    const bool is_complete = self->has_failed || orbits->count == orbits->room;
    return (window){is_complete ? reached(self) * self->direction : NAN, reached(self) <= span->earliest,
                    self->has_failed, false};
}
