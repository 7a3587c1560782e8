#include "fixed_schedule.h"

#include "core/steppers/fixed_step.h"

static void retire(worker *worker, size_t count)
{
    kdki_tile_put(worker->tile, worker->lanes, count, worker->tile->system);
    kdki_tile_drop(worker->tile, worker->lanes, count);
}

static void retire_halted(worker *worker, int64_t steps)
{
    tile *tile = worker->tile;
    interval *step = &worker->step;
    size_t count = 0;
    if (step->halt_count == 0) return;
    for (size_t i = 0; i < step->halt_count; i++) {
        const size_t lane = step->halts[i].lane, body = body_at(tile, lane);
        if (is_stopped(tile->system, body)) continue; /* it is frozen */
        worker->lanes[count++] = lane;
        statuses_of(tile->system)[body] = (uint8_t)step->halts[i].status;
        stop_times_of(tile->system)[body] =
            step->reach ? time_in(step->to, lane) : clock_time(leg_at(tile, lane).clock, (double)steps, 0);
    }
    const bool is_over =
        !clocks_of(tile->system) && (double)steps == tile->leg.steps && !worker->engine->stepper->settle;
    if (count && !is_over) retire(worker, count);
    step->halt_count = 0;
}

/* Retires the bodies that end at this step, and gives the next step at which one does. */
static int64_t next_end(worker *worker, int64_t step)
{
    const tile *tile = worker->tile;
    if (!clocks_of(tile->system)) return (int64_t)tile->leg.steps;
    double next = MAX_STEPS;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double end = tile->owners[lane].leg.steps;
        if (end > (double)step && end < next) next = end;
    }
    if (next == MAX_STEPS) return step; /* all are done, and are stored together */
    size_t done = 0;
    for (size_t lane = 0; lane < tile->count; lane++)
        if (tile->owners[lane].leg.steps <= (double)step) worker->lanes[done++] = lane;
    const stepper *stepper = worker->engine->stepper;
    if (done && stepper->settle) stepper->settle(worker->tile, worker->stepper, step);
    retire(worker, done);
    if (done && stepper->settle) stepper->resume(worker->tile, worker->stepper, step);
    return (int64_t)next;
}

void kdki_walk(worker *worker)
{
    tile *tile = worker->tile;
    const stepper *stepper = worker->engine->stepper;
    const bool watched = worker->engine->watchers.count;
    stepper->load(tile, worker->stepper);
    kdki_set_out(worker);
    retire_halted(worker, 0);
    for (int64_t end; tile->count && (end = next_end(worker, worker->steps)) > worker->steps;) {
        while (worker->steps < end && tile->count) {
            const int64_t count = watched ? 1 : end - worker->steps;
            tile->body_steps += (double)(tile->count - tile->frozen.count) * (double)count;
            if (watched) {
                kdki_take_one_step(worker);
                kdki_watch(worker);
                retire_halted(worker, worker->steps);
            } else {
                stepper->take_steps(tile, worker->stepper, worker->steps, count);
                worker->steps = end;
            }
        }
    }
    if (watched) kdki_flush_watchers(worker);
    if (stepper->settle && tile->count) stepper->settle(tile, worker->stepper, worker->steps);
    worker->drops_a |= tile->count && !tile->a_is_current;
    kdki_tile_store(tile);
}
