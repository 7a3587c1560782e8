/* Takes a tile through a stretch, with whatever happens between its steps: walls, tracking, stops,
 * and bodies that have fewer steps to take than their neighbours. */
#include "tile.h"

static void apply_walls(tile *tile)
{
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        wall limits = tile->system->settings.walls[axis];
        if (limits.kind != NO_WALL)
            tile->plan->lanes->apply_wall(
                tile->count, (axis_rows){tile->x[axis], tile->v[axis], tile->x_low[axis], tile->v_low[axis]},
                limits);
    }
}

static void track(tile *tile, int64_t step)
{
    const plan *plan = tile->plan;
    if (plan->tracks_extremes) {
        kdki_set_stage_time(tile, (double)step, 0);
        plan->lanes->track_extremes(&(extremes){
            tile->count, tile->system->dimension, tile->x, kdki_velocity_rate(tile, tile->v), tile->tracked,
            tile->last, tile->coefficients[coefficient_count(&plan->scheme) - 1], step == 0});
    }
    if (tile->tracked[TRACK_ENERGY_DRIFT]) {
        kdki_sum_energy(tile, true);
        plan->lanes->track_energy(tile->count, tile->tracked, tile->energy);
    }
}

static void stop_bodies(tile *tile, int64_t step)
{
    kdk_system *system = tile->system;
    size_t found = tile->plan->lanes->find_stopped(tile->count, system->dimension, tile->x,
                                                   system->settings.inner_radius,
                                                   system->settings.outer_radius, tile->hits);
    /* From the last, so that retiring one does not move another that is listed. */
    while (found--) {
        stop_hit hit = tile->hits[found];
        size_t body = tile->owners[hit.lane].body;
        system->status[body] = hit.beyond ? KDK_BODY_ESCAPED : KDK_BODY_COLLIDED;
        system->extras[STOP_TIME][body] = clock_time(leg_at(tile, hit.lane).clock, (double)step, 0);
        kdki_tile_retire(tile, hit.lane);
    }
}

/* `step` steps of the stretch are done. */
static void watch(tile *tile, int64_t step)
{
    if (tile->plan->has_walls && step > 0 && !holds_sources(tile)) apply_walls(tile);
    track(tile, step);
    if (tile->plan->has_stops && !holds_sources(tile)) stop_bodies(tile, step);
}

/* Retires the bodies that end at this step, and gives the next step at which one does. */
static int64_t next_end(tile *tile, int64_t step)
{
    if (!tile->gathered || !tile->system->clocks) return (int64_t)leg_at(tile, 0).steps;
    double next = MAX_STEPS;
    for (size_t lane = tile->count; lane--;) {
        double end = tile->owners[lane].leg.steps;
        if (end <= (double)step)
            kdki_tile_retire(tile, lane);
        else if (end < next)
            next = end;
    }
    return (int64_t)next;
}

void kdki_tile_run(tile *tile)
{
    const bool watches = tile->plan->watches;
    if (watches) watch(tile, 0);
    for (int64_t step = 0, end; (end = next_end(tile, step)) > step && tile->count;) {
        while (step < end && tile->count) {
            int64_t count = watches ? 1 : end - step;
            kdki_take_steps(tile, step, count);
            step += count;
            if (watches) watch(tile, step);
        }
    }
    kdki_tile_store(tile);
}
