#include "walk.h"

#include "core/tile/evaluate.h"

static void copy_rows(const tile *tile, void *const *to, void *const *from)
{
    for (int axis = 0; axis < tile->system->dimension; axis++)
        memcpy(to[axis], from[axis], tile->count * tile->system->width);
}

/* The end of the last step is the start of the next. */
static void keep_start(walker *walker)
{
    const tile *tile = walker->tile;
    const unsigned traits = walker->recipe->watchers.traits;
    const bool own_rate = traits & READS_RATES && has_own_rate(tile->laws);
    if (!(traits & READS_START)) return;
    copy_rows(tile, walker->start_x, tile->x);
    copy_rows(tile, walker->start_v, tile->v);
    if (own_rate) copy_rows(tile, walker->start_rate, walker->step.end.rate);
    walker->step.start =
        (step_end){walker->start_x, walker->start_v, own_rate ? walker->start_rate : walker->start_v};
}

static void retire(walker *walker, size_t count)
{
    kdki_tile_put(walker->tile, walker->lanes, count, walker->tile->system);
    kdki_tile_drop(walker->tile, walker->lanes, count);
}

static void retire_halted(walker *walker, int64_t steps)
{
    tile *tile = walker->tile;
    interval *step = &walker->step;
    size_t count = 0;
    for (size_t i = 0; i < step->halt_count; i++) {
        const size_t lane = step->halts[i].lane, body = body_at(tile, lane);
        if (is_stopped(tile->system, body)) continue; /* it is frozen */
        walker->lanes[count++] = lane;
        statuses_of(tile->system)[body] = (uint8_t)step->halts[i].status;
        stop_times_of(tile->system)[body] = clock_time(leg_at(tile, lane).clock, (double)steps, 0);
    }
    const bool is_over = !clocks_of(tile->system) && (double)steps == tile->leg.steps;
    if (count && !is_over) retire(walker, count);
    step->halt_count = 0;
}

/* `steps` of the stretch are done. Bodies are put back in their box before anything else sees them. */
static void watch(walker *walker, int64_t steps)
{
    static const lane_value no_time = {.float64 = 0};
    tile *tile = walker->tile;
    interval *step = &walker->step;
    step->dt = steps ? walker->dt : (kdk_operand){&no_time, false};
    step->end = (step_end){tile->x, tile->v, tile->v};
    if (step->jumped) {
        memset(step->jumped, 0, tile->count * tile->system->width);
        if (steps) kdki_let_look(walker, true);
    }
    kdki_set_stage_time(tile, (double)steps, 0);
    if (walker->recipe->watchers.traits & READS_RATES) step->end.rate = kdki_position_rate(tile);
    if (steps == 0) step->start = step->end;
    kdki_let_look(walker, false);
    retire_halted(walker, steps);
    if (step->jumped) tile->nan_free = 0; /* a wall may have made a NaN */
}

/* Retires the bodies that end at this step, and gives the next step at which one does. */
static int64_t next_end(walker *walker, int64_t step)
{
    const tile *tile = walker->tile;
    if (!clocks_of(tile->system)) return (int64_t)tile->leg.steps;
    double next = MAX_STEPS;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double end = tile->owners[lane].leg.steps;
        if (end > (double)step && end < next) next = end;
    }
    if (next == MAX_STEPS) return step; /* all are done, and are stored together */
    size_t done = 0;
    for (size_t lane = 0; lane < tile->count; lane++)
        if (tile->owners[lane].leg.steps <= (double)step) walker->lanes[done++] = lane;
    retire(walker, done);
    return (int64_t)next;
}

void kdki_walk(walker *walker)
{
    tile *tile = walker->tile;
    const stepper *stepper = walker->recipe->stepper;
    const bool watched = walker->recipe->watchers.count;
    stepper->load(tile, walker->stepper);
    if (watched) watch(walker, 0);
    for (int64_t step = 0, end; tile->count && (end = next_end(walker, step)) > step;) {
        while (step < end && tile->count) {
            const int64_t count = watched ? 1 : end - step;
            if (watched) keep_start(walker);
            stepper->take_steps(tile, walker->stepper, step, count);
            tile->body_steps += (double)(tile->count - tile->frozen.count) * (double)count;
            step += count;
            if (watched) watch(walker, step);
        }
    }
    walker->drops_a |= tile->count && !tile->a_is_current;
    kdki_tile_store(tile);
}
