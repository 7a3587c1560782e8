#include "dense_output.h"

#include "core/engine/adaptive_schedule.h"
#include "core/run/plan.h"
#include "core/steppers/controller.h"
#include "core/steppers/pairs.h"

#include <stdlib.h>

enum { TILE_SIZE = 256 };

typedef struct {
    sampler base;
    kdk_system *lookahead;
    worker *worker;                     /* on the sample */
    uint64_t revision, sample_revision; /* of the system and the sample that it was made for */
    double body_steps;
    void *start[PART_COUNT * KDK_MAX_DIMENSION], *terms[2 * KDK_MAX_DIMENSION * INTERPOLANT_TERMS];
    interpolant interpolant;
    double from[TILE_SIZE], to[TILE_SIZE];
} dense_sampler;

static void release(sampler *base)
{
    dense_sampler *self = (dense_sampler *)base;
    kdki_worker_destroy(self->worker);
    kdk_system_destroy(self->lookahead);
    free(self);
}

static kdk_status make_sampler(const kdk_system *system, kdk_system *sample)
{
    if (sample->sampler) release(sample->sampler);
    dense_sampler *self = calloc(1, sizeof *self);
    if (!(sample->sampler = (sampler *)self)) return FAIL_MEMORY();
    const engine *engine = &sample->plan->engine;
    self->base.release = release;
    self->revision = system->revision;
    self->sample_revision = sample->revision;
    self->body_steps = system->tally.body_steps;
    self->interpolant = (interpolant){system->dimension,
                                      !engine->laws.first_order,
                                      engine->method->pair->is_nystrom,
                                      self->start,
                                      system->precision == KDK_COMPENSATED,
                                      self->terms,
                                      NULL};
    kdk_status status = kdk_system_copy(&self->lookahead, system);
    if (!status)
        status = kdki_need_array(&self->lookahead->arrays, &kdki_interpolants,
                                 INTERPOLANT_TERMS * interpolated_variables(&self->interpolant) + 1);
    if (!status) status = kdk_system_prepare(self->lookahead);
    if (status) return status;
    /* The lookahead's engine has the ephemeris of any sources. */
    if (!(self->worker = kdki_worker_create(sample, &self->lookahead->plan->engine, TILE_SIZE)))
        return FAIL_MEMORY();
    self->worker->tile->view.borrows_sources = true;
    return KDK_OK;
}

static const interpolant *trace(interval *step)
{
    return step->tracer;
}

/* What is tracked has to take in the part of the step up to the sample. */
static void let_trackers_look(dense_sampler *self)
{
    worker *worker = self->worker;
    tile *tile = worker->tile;
    const watcher_set *watchers = &worker->engine->watchers;
    const size_t width = tile->system->width;
    const int axes = tile->system->dimension;
    const row_kernels *kernels = tile->laws->kernels;
    void *dt = (void *)worker->dt.values, *const *start_rate =
                                              has_own_rate(tile->laws) ? worker->start_rate : NULL;
    if (start_rate) {
        memset(dt, 0, tile->count * width);
        kernels->interpolate(tile->count, &self->interpolant, dt, self->start, tile->rows, start_rate);
    }
    kernels->interpolate(tile->count, &self->interpolant, worker->fraction, self->start, tile->rows,
                         worker->start_v);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double length =
            value_at(worker->fraction, lane, width) * value_at(self->interpolant.dt, lane, width);
        put_value(dt, lane, width, isnan(length) ? 0 : length);
    }
    interval step = {.start = {self->start, self->start + axes, start_rate ? start_rate : self->start + axes},
                     .end = {tile->x, tile->v, worker->start_v},
                     .dt = worker->dt,
                     .from = {self->from, true},
                     .to = {self->to, true},
                     .state = tile->rows,
                     .trace = trace,
                     .tracer = &self->interpolant,
                     .reach = worker->fraction};
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->at[i]->tracks) watchers->at[i]->look(tile, worker->watchers[i], &step);
}

static void interpolate(dense_sampler *self, const kdk_system *system, size_t first, size_t count, double t)
{
    worker *worker = self->worker;
    tile *tile = worker->tile;
    const size_t width = system->width;
    const body_array *interpolants = kdki_find_array(&self->lookahead->arrays, kdki_interpolants.name);
    for (int row = 0; row < state_rows(system); row++)
        self->start[row] = (char *)row_at(system, row) + first * width;
    for (int row = 0; row < interpolants->rows - 1; row++)
        self->terms[row] = (char *)array_row(interpolants, row) + first * width;
    self->interpolant.dt = (char *)array_row(interpolants, interpolants->rows - 1) + first * width;

    const body_clock *behind = clocks_of(system) + first, *ahead = clocks_of(self->lookahead) + first;
    body_clock *shown = clocks_of(tile->system) + first;
    for (size_t lane = 0; lane < count; lane++) {
        const double fraction = (t - behind[lane].time) / value_at(self->interpolant.dt, lane, width);
        const bool is_inside = ahead[lane].time != behind[lane].time && fraction > 0;
        put_value(worker->fraction, lane, width, is_inside ? fraction : NAN);
        self->from[lane] = behind[lane].time;
        self->to[lane] = is_inside ? t : behind[lane].time;
        shown[lane] = clock_from(self->to[lane], behind[lane].dt);
    }
    kdki_tile_view(tile, first, count);
    bool tracks = false;
    for (size_t i = 0; i < worker->engine->watchers.count; i++)
        tracks |= worker->engine->watchers.at[i]->tracks != NULL;
    if (tracks)
        let_trackers_look(self);
    else
        tile->laws->kernels->interpolate(count, &self->interpolant, worker->fraction, self->start, tile->rows,
                                         NULL);
}

/* The lookahead is of use as long as only it has moved the system. */
static bool can_go_on(const kdk_system *system, const kdk_system *sample)
{
    const dense_sampler *self = (const dense_sampler *)sample->sampler;
    return self && self->worker && self->revision == system->revision &&
           self->sample_revision == sample->revision && self->body_steps == system->tally.body_steps;
}

kdk_status kdki_sample_densely(kdk_system *system, kdk_system *sample, double t, run_part part)
{
    kdk_status status = can_go_on(system, sample) ? KDK_OK : make_sampler(system, sample);
    if (status) return status;
    dense_sampler *self = (dense_sampler *)sample->sampler;
    status = kdki_advance_with(self->lookahead, system, &(stretch){STEP_PAST, 0, t}, part);
    sample->tally = system->tally = self->lookahead->tally;
    self->body_steps = system->tally.body_steps;
    if (status) return status;
    for (int i = 0; i < system->arrays.count; i++) {
        const body_array *array = &system->arrays.at[i];
        if (i == STATUSES || i == STOP_TIMES
                ? array->data != NULL
                : is_in_use(array) && i != STATE && array->spec != &kdki_control &&
                      array->spec->traits & CARRIED)
            kdki_gather_array(&sample->arrays.at[i], array, NULL, system->count);
    }
    for (size_t first = 0; first < system->count; first += TILE_SIZE)
        interpolate(self, system, first, smaller(TILE_SIZE, system->count - first), t);
    return KDK_OK;
}
