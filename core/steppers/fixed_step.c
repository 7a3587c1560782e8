#include "fixed_step.h"

#include "core/tile/evaluate.h"

void kdki_lay_out_fixed_step(tile *tile, fixed_step *self, unsigned needs)
{
    const int dimension = tile->system->dimension;
    self->tile = tile;
    if (needs & (READS_TIME | HAS_EVENTS)) {
        self->from = kdki_take_double_row(tile);
        self->to = kdki_take_double_row(tile);
    }
    if (!(needs & (READS_START | HAS_EVENTS))) return;
    kdki_take_rows(tile, self->start_x, dimension);
    kdki_take_rows(tile, self->start_v, dimension);
    if (has_own_rate(tile->laws)) kdki_take_rows(tile, self->start_rate, dimension);
}

static void copy_rows(const tile *tile, void *const *to, void *const *from)
{
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->laws->kernels->copy(tile->count, to[axis], from[axis]);
}

static void find_rates(tile *tile, interval *step)
{
    kdki_set_stage_time(tile, (double)step->number, 0);
    step->end = (step_end){tile->x, tile->v, step->needs & READS_RATES ? kdki_position_rate(tile) : tile->v};
}

/* The end of the last step is the start of the next, unless a wall or a neighbor has changed its rates. */
static void keep_start(fixed_step *self, interval *step)
{
    tile *tile = self->tile;
    const bool own_rate = step->needs & READS_RATES && has_own_rate(tile->laws);
    copy_rows(tile, self->start_x, tile->x);
    copy_rows(tile, self->start_v, tile->v);
    if (own_rate && (step->jumped || has_kinetic_rule(tile->laws))) find_rates(tile, step);
    if (own_rate) copy_rows(tile, self->start_rate, step->end.rate);
    step->start = (step_end){self->start_x, self->start_v, own_rate ? self->start_rate : self->start_v};
}

/* The ephemeris has a piece for the stretch's first instant, and one for each step. */
static void keep_ephemeris(const fixed_step *self, const interval *step)
{
    const tile *tile = self->tile;
    ephemeris *orbits = tile->laws->sources.ephemeris;
    for (size_t lane = 0; lane < tile->count; lane++) tile->view.pieces[lane] = (double)step->number;
    if (!tile->holds_sources) return;
    orbits->count = (size_t)step->number;
    kdki_append_cubic(orbits, (void *const *[]){step->start.x, step->end.x},
                      (void *const *[]){step->start.rate, step->end.rate}, tile->system->dimension,
                      tile->system->width, *self->from, tile->range.clock.dt);
}

static void describe(const fixed_step *self, interval *step, bool is_instant)
{
    static const lane_value no_time = {.float64 = 0};
    tile *tile = self->tile;
    step->is_instant = is_instant;
    step->dt = is_instant ? (kdk_operand){&no_time, false} : self->dt;
    find_rates(tile, step);
    if (is_instant) step->start = step->end;
    if (!(step->needs & READS_TIME)) return;
    kdki_tell_time(tile, (double)(step->number - !is_instant), 0, self->from);
    kdki_tell_time(tile, (double)step->number, 0, self->to);
    step->from = (kdk_operand){self->from, tile->time.per_body};
    step->to = (kdk_operand){self->to, tile->time.per_body};
    if (tile->view.pieces) keep_ephemeris(self, step);
}

static void exchange_rows(void **a, void **b, int count)
{
    for (int i = 0; i < count; i++) {
        void *held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

static void exchange_neighbor(tile *tile, const interval *step, neighbor_state *neighbor)
{
    const bool a_is_current = tile->a_is_current;
    exchange_rows((void **)step->state, neighbor->rows, state_rows(tile->system));
    if (step->state != tile->rows) exchange_rows(tile->rows, neighbor->shown, 2 * tile->system->dimension);
    exchange_rows(tile->a, neighbor->a, tile->system->dimension);
    tile->a_is_current = neighbor->a_is_current;
    neighbor->a_is_current = a_is_current;
}

/* The neighbor reads the same entries of the stage log, and without accelerations as many as a stretch's
 * first step. */
static void repeat(interval *step, neighbor_state *neighbor)
{
    fixed_step *self = step->stepper;
    tile *tile = self->tile;
    const size_t log_cursor = tile->view.log_cursor, nan_free = tile->nan_free;
    tile->view.log_cursor -= self->log_entries[neighbor->a_is_current];
    tile->view.is_private = true;
    exchange_neighbor(tile, step, neighbor);
    self->take_steps(tile, self, step->number - 1, 1);
    exchange_neighbor(tile, step, neighbor);
    tile->view.is_private = false;
    tile->view.log_cursor = log_cursor;
    tile->nan_free = nan_free;
}

void kdki_begin_fixed_steps(tile *tile, interval *step)
{
    const fixed_step *self = step->stepper;
    tile->view.marks = tile->view.marked;
    step->state = self->variables ? self->variables : tile->rows;
    step->repeat = repeat;
    if (step->needs) describe(self, step, true);
}

void kdki_take_fixed_steps(tile *tile, interval *step, int64_t count)
{
    fixed_step *self = step->stepper;
    const size_t log_cursor = tile->view.log_cursor;
    if (step->needs & READS_START) keep_start(self, step);
    self->take_steps(tile, self, step->number, count);
    step->number += count;
    tile->body_steps += (double)(tile->count - tile->frozen.count) * (double)count;
    if (!step->needs) return;
    self->log_entries[1] = tile->view.log_cursor - log_cursor;
    if (step->number == 1) self->log_entries[0] = self->log_entries[1];
    describe(self, step, false);
}
