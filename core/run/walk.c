#include "walk.h"

#include "core/tile/evaluate.h"

#include <stdlib.h>

static bool has_own_rate(const law_set *laws)
{
    return laws->first_order || has_kinetic_rule(laws);
}

static void lay_out(tile *tile, void *context)
{
    walker *walker = context;
    const recipe *recipe = walker->recipe;
    const watcher_set *watchers = &recipe->watchers;
    const int dimension = tile->system->dimension;
    const attention attention = watchers->traits & MOVES_BODIES ? MOVED
                                : watchers->count               ? WATCHED
                                                                : UNWATCHED;
    walker->dt = recipe->stepper->lay_out(tile, walker->stepper, recipe->method, attention);
    for (size_t i = 0; i < watchers->count; i++) watchers->at[i]->lay_out(tile, walker->watchers[i]);
    if (attention == MOVED) kdki_take_rows(tile, &walker->step.jumped, 1);
    if (!(watchers->traits & READS_START)) return;
    kdki_take_rows(tile, walker->start_x, dimension);
    kdki_take_rows(tile, walker->start_v, dimension);
    if (has_own_rate(tile->laws)) kdki_take_rows(tile, walker->start_rate, dimension);
}

walker *kdki_walker_create(kdk_system *system, const recipe *recipe, size_t capacity)
{
    walker *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->recipe = recipe;
    made->stepper = kdki_array_create(recipe->stepper->own_size, 1);
    made->step.halts = kdki_array_create(recipe->watchers.traits & STOPS_BODIES ? capacity : 0, sizeof(halt));
    bool whole = made->stepper && made->step.halts;
    for (size_t i = 0; whole && i < recipe->watchers.count; i++)
        whole = (made->watchers[i] = kdki_array_create(recipe->watchers.at[i]->own_size, 1));
    if (whole && (made->tile = kdki_tile_create(system, &recipe->laws, capacity, lay_out, made))) return made;
    kdki_walker_destroy(made);
    return NULL;
}

void kdki_walker_destroy(walker *walker)
{
    if (!walker) return;
    kdki_tile_destroy(walker->tile);
    kdki_array_destroy(walker->stepper);
    kdki_array_destroy(walker->step.halts);
    for (size_t i = 0; i < MAX_WATCHERS; i++) kdki_array_destroy(walker->watchers[i]);
    free(walker);
}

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

static void let_look(walker *walker, bool movers)
{
    const watcher_set *watchers = &walker->recipe->watchers;
    for (size_t i = 0; i < watchers->count; i++)
        if (((watchers->at[i]->traits & MOVES_BODIES) != 0) == movers)
            watchers->at[i]->look(walker->tile, walker->watchers[i], &walker->step);
}

/* From the last, so that retiring one does not move another that is listed. */
static void retire_halted(walker *walker, int64_t steps)
{
    tile *tile = walker->tile;
    while (walker->step.halt_count) {
        const halt halt = walker->step.halts[--walker->step.halt_count];
        const size_t body = body_at(tile, halt.lane);
        statuses_of(tile->system)[body] = (uint8_t)halt.status;
        stop_times_of(tile->system)[body] = clock_time(leg_at(tile, halt.lane).clock, (double)steps, 0);
        kdki_tile_retire(tile, halt.lane);
    }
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
        if (steps) let_look(walker, true);
    }
    kdki_set_stage_time(tile, (double)steps, 0);
    if (walker->recipe->watchers.traits & READS_RATES) step->end.rate = kdki_position_rate(tile);
    if (steps == 0) step->start = step->end;
    let_look(walker, false);
    retire_halted(walker, steps);
    tile->nan_free = 0; /* a wall may have made a NaN */
}

/* Retires the bodies that end at this step, and gives the next step at which one does. */
static int64_t next_end(tile *tile, int64_t step)
{
    if (!clocks_of(tile->system)) return (int64_t)tile->leg.steps;
    double next = MAX_STEPS;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double end = tile->owners[lane].leg.steps;
        if (end > (double)step && end < next) next = end;
    }
    if (next == MAX_STEPS) return step; /* all are done, and are stored together */
    for (size_t lane = tile->count; lane--;)
        if (tile->owners[lane].leg.steps <= (double)step) kdki_tile_retire(tile, lane);
    return (int64_t)next;
}

void kdki_walk(walker *walker)
{
    tile *tile = walker->tile;
    const stepper *stepper = walker->recipe->stepper;
    const bool watched = walker->recipe->watchers.count;
    stepper->load(tile, walker->stepper);
    if (watched) watch(walker, 0);
    for (int64_t step = 0, end; tile->count && (end = next_end(tile, step)) > step;) {
        while (step < end && tile->count) {
            const int64_t count = watched ? 1 : end - step;
            if (watched) keep_start(walker);
            stepper->take_steps(tile, walker->stepper, step, count);
            tile->body_steps += (double)tile->count * (double)count;
            step += count;
            if (watched) watch(walker, step);
        }
    }
    kdki_tile_store(tile);
}
