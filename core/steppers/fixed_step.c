#include "fixed_step.h"

#include "core/tile/evaluate.h"

static void copy_rows(const tile *tile, void *const *to, void *const *from)
{
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->laws->kernels->copy(tile->count, to[axis], from[axis]);
}

/* The end of the last step is the start of the next. */
static void keep_start(worker *worker)
{
    const tile *tile = worker->tile;
    const unsigned traits = worker->engine->watchers.traits;
    const bool own_rate = traits & READS_RATES && has_own_rate(tile->laws);
    if (!(traits & READS_START)) return;
    copy_rows(tile, worker->start_x, tile->x);
    copy_rows(tile, worker->start_v, tile->v);
    if (own_rate) copy_rows(tile, worker->start_rate, worker->step.end.rate);
    worker->step.start =
        (step_end){worker->start_x, worker->start_v, own_rate ? worker->start_rate : worker->start_v};
}

static void keep_times(worker *worker)
{
    const tile *tile = worker->tile;
    kdki_tell_time(tile, (double)(worker->steps - (worker->steps > 0)), 0, worker->from);
    kdki_tell_time(tile, (double)worker->steps, 0, worker->to);
    worker->step.from = (kdk_operand){worker->from, tile->time.per_body};
    worker->step.to = (kdk_operand){worker->to, tile->time.per_body};
}

/* The record has a piece for the stretch's first instant, and one for each step. */
static void keep_record(const worker *worker)
{
    const tile *tile = worker->tile;
    const interval *step = &worker->step;
    ephemeris *record = tile->laws->sources.ephemeris;
    *tile->view.pieces = (double)worker->steps;
    if (!tile->holds_sources) return;
    record->count = (size_t)worker->steps;
    kdki_append_cubic(record, (void *const *[]){step->start.x, step->end.x},
                      (void *const *[]){step->start.rate, step->end.rate}, tile->system->dimension,
                      tile->system->width, *worker->from, tile->leg.clock.dt);
}

static void cut_short(worker *worker)
{
    const tile *tile = worker->tile;
    interval *step = &worker->step;
    const size_t width = tile->system->width;
    for (size_t lane = tile->count; lane-- > 0;) {
        const double fraction = value_at(worker->fraction, lane, width);
        const double dt = fraction * value_at(step->dt.values, step->dt.per_body ? lane : 0, width);
        put_value(worker->cut_dt, lane, width, dt);
        worker->to[lane] = fraction < 1 ? time_in(step->from, lane) + dt : time_in(step->to, lane);
        if (tile->view.pieces) tile->view.pieces[lane] = *tile->view.pieces;
    }
    step->dt = (kdk_operand){worker->cut_dt, true};
    step->to.per_body = true;
    step->reach = worker->fraction;
}

static void find_rates(worker *worker)
{
    kdki_set_stage_time(worker->tile, (double)worker->steps, 0);
    if (worker->engine->watchers.traits & READS_RATES)
        worker->step.end.rate = kdki_position_rate(worker->tile);
}

static void exchange_rows(void **a, void **b, int count)
{
    for (int i = 0; i < count; i++) {
        void *held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

static void exchange_neighbor(worker *worker, neighbor_state *neighbor)
{
    tile *tile = worker->tile;
    const bool a_is_current = tile->a_is_current;
    exchange_rows((void **)worker->step.state, neighbor->rows, state_rows(tile->system));
    if (worker->step.state != tile->rows)
        exchange_rows(tile->rows, neighbor->shown, 2 * tile->system->dimension);
    exchange_rows(tile->a, neighbor->a, tile->system->dimension);
    tile->a_is_current = neighbor->a_is_current;
    neighbor->a_is_current = a_is_current;
}

/* The neighbor reads the same entries of the trail, and without accelerations as many as a stretch's first
 * step.
 */
static void repeat(interval *step, neighbor_state *neighbor)
{
    worker *worker = step->tracer;
    tile *tile = worker->tile;
    const size_t relayed = tile->view.relayed, nan_free = tile->nan_free;
    tile->view.relayed -= worker->relays[neighbor->a_is_current];
    tile->view.is_private = true;
    exchange_neighbor(worker, neighbor);
    worker->engine->stepper->take_steps(tile, worker->stepper, worker->steps - 1, 1);
    exchange_neighbor(worker, neighbor);
    tile->view.is_private = false;
    tile->view.relayed = relayed;
    tile->nan_free = nan_free;
    if (has_kinetic_rule(tile->laws)) find_rates(worker);
}

/* Barriers see the step as it was taken, and all else sees bodies that are back in their box. */
void kdki_watch(worker *worker)
{
    static const lane_value no_time = {.float64 = 0};
    tile *tile = worker->tile;
    interval *step = &worker->step;
    const unsigned traits = worker->engine->watchers.traits;
    step->is_instant = worker->steps == 0;
    step->dt = step->is_instant ? (kdk_operand){&no_time, false} : worker->dt;
    step->end = (step_end){tile->x, tile->v, tile->v};
    step->reach = NULL;
    if (traits & READS_TIME) keep_times(worker);
    const bool may_cut = traits & CUTS_STEPS && !step->is_instant && !tile->holds_sources;
    if (may_cut) find_rates(worker);
    if (may_cut && tile->view.pieces) keep_record(worker);
    if (may_cut && kdki_let_locate(worker)) cut_short(worker);
    if (step->jumped) {
        tile->laws->kernels->fill(tile->count, step->jumped, 0);
        if (!step->is_instant) kdki_let_look(worker, true);
    }
    if (!may_cut || step->reach || step->jumped) find_rates(worker);
    if (step->is_instant) step->start = step->end;
    if (!may_cut && tile->view.pieces) keep_record(worker);
    kdki_let_look(worker, false);
    if (step->jumped || step->reach) tile->nan_free = 0; /* a watcher may have made a NaN */
}

void kdki_take_one_step(worker *worker)
{
    tile *tile = worker->tile;
    const size_t relayed = tile->view.relayed;
    keep_start(worker);
    worker->engine->stepper->take_steps(tile, worker->stepper, worker->steps++, 1);
    worker->relays[1] = tile->view.relayed - relayed;
    if (worker->steps == 1) worker->relays[0] = worker->relays[1];
}

void kdki_set_out(worker *worker)
{
    tile *tile = worker->tile;
    const stepper *stepper = worker->engine->stepper;
    tile->view.marks = true;
    worker->steps = 0;
    if (stepper->resume) stepper->resume(tile, worker->stepper, 0);
    if (worker->engine->watchers.count == 0) return;
    worker->step.state = stepper->variables ? kdki_carried(tile, stepper->variables->name) : tile->rows;
    worker->step.repeat = repeat;
    worker->step.tracer = worker;
    kdki_watch(worker);
}
