#include "dense_output.h"

#include "core/run/plan.h"
#include "core/steppers/pairs.h"

#include <stdlib.h>

enum { TILE_SIZE = 256, WORTH_GATHERING = 32 };

typedef struct dense_sampler {
    kdk_system *lookahead;
    engine engine;                      /* the lookahead's, which has the ephemeris, with only what tracks */
    worker *worker;                     /* on the sample */
    uint64_t revision, sample_revision; /* of the system and the sample that it was made for */
    double body_steps;
    bool is_dense; /* the last sample took most bodies one step or none */
    void *start[PART_COUNT * KDK_MAX_DIMENSION], *terms[2 * KDK_MAX_DIMENSION * MOST_INTERPOLANT_TERMS];
    interpolant interpolant;
    /* Of the part of each step up to the sample. The rows have room for lanes of either width. */
    double from[TILE_SIZE], to[TILE_SIZE], fraction[TILE_SIZE], dt[TILE_SIZE];
    double rates[][TILE_SIZE]; /* at its start and at its end, if dx/dt is not v */
} dense_sampler;

static void free_sampler(kdk_system *sample)
{
    dense_sampler *self = sample->sampler;
    kdki_worker_destroy(self->worker);
    kdk_system_destroy(self->lookahead);
    free(self);
}

static kdk_status make_sampler(const kdk_system *system, kdk_system *sample)
{
    if (sample->sampler) free_sampler(sample);
    const size_t rates = has_own_rate(&sample->plan->engine.laws) ? 2 * (size_t)system->dimension : 0;
    dense_sampler *self = calloc(1, sizeof *self + rates * sizeof *self->rates);
    if (!(sample->sampler = self)) return FAIL_MEMORY();
    const engine *engine = &sample->plan->engine;
    sample->free_sampler = free_sampler;
    self->revision = system->revision;
    self->sample_revision = sample->revision;
    self->body_steps = system->tally.body_steps;
    self->interpolant =
        (interpolant){system->dimension,
                      !engine->laws.first_order,
                      engine->method->pair ? engine->method->pair->is_nystrom : !has_own_rate(&engine->laws),
                      self->start,
                      system->precision == KDK_COMPENSATED,
                      self->terms,
                      NULL,
                      engine->method->pair ? 0 : kdki_series_order(system)};
    TRY(kdk_system_copy(&self->lookahead, system));
    TRY(kdki_need_array(&self->lookahead->arrays, &kdki_interpolants,
                        interpolant_terms(&self->interpolant) * interpolated_variables(&self->interpolant) +
                            1));
    TRY(kdk_system_prepare(self->lookahead));
    self->engine = self->lookahead->plan->engine;
    self->engine.watchers = kdki_watchers_of(sample, variant_of(sample), true);
    if (!(self->worker = kdki_worker_create(sample, &self->engine, TILE_SIZE, false))) return FAIL_MEMORY();
    self->worker->tile->view.borrows_sources = true;
    return KDK_OK;
}

/* What is tracked has to take in the part of the step up to the sample. */
static void track_to_sample(dense_sampler *self)
{
    tile *tile = self->worker->tile;
    interval *step = &self->worker->step;
    const size_t width = tile->system->width;
    const int dimension = tile->system->dimension;
    const bool own_rate = has_own_rate(tile->laws);
    axes rates[2];
    for (int axis = 0; own_rate && axis < dimension; axis++)
        for (int end = 0; end < 2; end++) rates[end][axis] = self->rates[2 * axis + end];
    memset(self->dt, 0, sizeof self->dt);
    for (int end = !own_rate; end < 2; end++)
        tile->laws->kernels->interpolate(tile->count, &self->interpolant, end ? self->fraction : self->dt,
                                         self->start, tile->rows, own_rate ? rates[end] : NULL);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double length =
            value_at(self->fraction, lane, width) * value_at(self->interpolant.dt, lane, width);
        put_value(self->dt, lane, width, isnan(length) ? 0 : length);
    }
    step->start =
        (step_end){self->start, self->start + dimension, own_rate ? rates[0] : self->start + dimension};
    step->end = (step_end){tile->x, tile->v, own_rate ? rates[1] : tile->v};
    step->dt = (kdk_operand){self->dt, true};
    step->from = (kdk_operand){self->from, true};
    step->to = (kdk_operand){self->to, true};
    step->state = tile->rows;
    step->series = self->interpolant.series_order ? &self->interpolant : NULL;
    kdki_show_step(self->worker);
    flush_events(self->worker);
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
        put_value(self->fraction, lane, width, is_inside ? fraction : NAN);
        self->from[lane] = behind[lane].time;
        self->to[lane] = is_inside ? t : behind[lane].time;
        shown[lane] = clock_from(self->to[lane], behind[lane].dt);
    }
    kdki_tile_view(tile, first, count);
    if (self->engine.watchers.count)
        track_to_sample(self);
    else
        tile->laws->kernels->interpolate(count, &self->interpolant, self->fraction, self->start, tile->rows,
                                         NULL);
}

/* The lookahead is of use as long as only it has moved the system. */
static bool can_go_on(const kdk_system *system, const kdk_system *sample)
{
    const dense_sampler *self = sample->sampler;
    return self && self->worker && self->revision == system->revision &&
           self->sample_revision == sample->revision && self->body_steps == system->tally.body_steps;
}

/* A pair's interpolant costs half a step, in all lanes of a tile. So the bodies first go as far as they can
 * without one, and then take the steps that hold the sample together. */
static kdk_status look_ahead(dense_sampler *self, kdk_system *system, double t, run_part part)
{
    const engine *engine = &self->engine;
    const bool gathers = family_of(engine->method) == EMBEDDED &&
                         engine->schedule == &kdki_adaptive_schedule && !engine->laws.sources.term &&
                         !system->settings.device && system->count >= WORTH_GATHERING && !self->is_dense;
    const double first = gathers ? 0.875 * part.fraction : 0;
    if (gathers)
        TRY(kdki_advance(self->lookahead, &(stretch){STEP_TOWARD, 0, t},
                         (run_part){part.owner, part.done, first, system}));
    return kdki_advance(self->lookahead, &(stretch){STEP_PAST, 0, t},
                        (run_part){part.owner, part.done + first, part.fraction - first, system});
}

kdk_status kdki_sample_densely(kdk_system *system, kdk_system *sample, double t, run_part part)
{
    if (!can_go_on(system, sample)) TRY(make_sampler(system, sample));
    dense_sampler *self = sample->sampler;
    const kdk_status status = look_ahead(self, system, t, part);
    sample->tally = system->tally = self->lookahead->tally;
    const double steps = system->tally.body_steps - self->body_steps;
    self->is_dense = steps > 0 && steps < 1.5 * (double)system->count;
    self->body_steps = system->tally.body_steps;
    if (status) return status;
    if (!can_go_on(system, sample)) { /* the sources have changed, and the lookahead's plan with them */
        TRY(make_sampler(system, sample));
        self = sample->sampler;
        TRY(look_ahead(self, system, t, (run_part){part.owner, part.done + part.fraction, 0, NULL}));
        self->body_steps = (sample->tally = system->tally = self->lookahead->tally).body_steps;
    }
    for (int i = 0; i < system->arrays.count; i++) {
        const body_array *array = &system->arrays.at[i];
        if (i == STATUSES || i == STOP_TIMES
                ? array->data != NULL
                : is_in_use(array) && i != STATE &&
                      (array->spec->traits & CARRIED ||
                       (array->spec->traits & IS_COLUMN && array->spec->traits & SAVED)))
            kdki_gather_array(&sample->arrays.at[i], array, NULL, system->count);
    }
    for (size_t first = 0; first < system->count; first += TILE_SIZE)
        interpolate(self, system, first, smaller(TILE_SIZE, system->count - first), t);
    return KDK_OK;
}
