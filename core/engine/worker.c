#include "worker.h"

#include <stdlib.h>

static void lay_out(tile *tile, void *context)
{
    worker *worker = context;
    const engine *engine = worker->engine;
    const watcher_set *watchers = &engine->watchers;
    const int dimension = tile->system->dimension;
    const attention attention = watchers->traits & MOVES_BODIES ? MOVED
                                : watchers->count               ? WATCHED
                                                                : UNWATCHED;
    worker->dt = engine->stepper->lay_out(tile, worker->stepper, engine->method, attention);
    for (size_t i = 0; i < watchers->count; i++) watchers->at[i]->lay_out(tile, worker->watchers[i]);
    if (tile->laws->is_for_device) kdki_take_rows(tile, &worker->step.outcome, 1);
    if (attention == MOVED) kdki_take_rows(tile, &worker->step.jumped, 1);
    if (tile->system->settings.adapts || watchers->traits & CUTS_STEPS)
        kdki_take_rows(tile, &worker->fraction, 1);
    if (watchers->traits & CUTS_STEPS) kdki_take_rows(tile, &worker->cut_dt, 1);
    if (watchers->traits & READS_TIME) {
        worker->from = kdki_take_double_row(tile);
        worker->to = kdki_take_double_row(tile);
    }
    if (!(watchers->traits & READS_START)) return;
    kdki_take_rows(tile, worker->start_x, dimension);
    kdki_take_rows(tile, worker->start_v, dimension);
    if (has_own_rate(tile->laws)) kdki_take_rows(tile, worker->start_rate, dimension);
}

worker *kdki_worker_create(kdk_system *system, const engine *engine, size_t capacity)
{
    worker *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->engine = engine;
    made->stepper = kdki_array_create(engine->stepper->own_size, 1);
    made->step.halts = kdki_array_create(engine->watchers.traits & STOPS_BODIES ? capacity : 0, sizeof(halt));
    made->lanes = kdki_array_create(capacity, sizeof *made->lanes);
    bool whole = made->lanes && made->stepper && made->step.halts;
    for (size_t i = 0; whole && i < engine->watchers.count; i++) {
        made->releases[i] = engine->watchers.at[i]->release;
        whole = (made->watchers[i] = kdki_array_create(engine->watchers.at[i]->own_size, 1));
    }
    whole = whole && (made->tile = kdki_tile_create(system, &engine->laws, capacity, lay_out, made));
    for (size_t i = 0; whole && i < engine->watchers.count; i++)
        whole = !engine->watchers.at[i]->equip ||
                engine->watchers.at[i]->equip(made->tile, made->watchers[i], capacity);
    if (whole) return made;
    kdki_worker_destroy(made);
    return NULL;
}

void kdki_worker_destroy(worker *worker)
{
    if (!worker) return;
    kdki_tile_destroy(worker->tile);
    kdki_array_destroy(worker->stepper);
    kdki_array_destroy(worker->lanes);
    kdki_array_destroy(worker->step.halts);
    for (size_t i = 0; i < MAX_WATCHERS && worker->watchers[i]; i++) {
        if (worker->releases[i]) worker->releases[i](worker->watchers[i]);
        kdki_array_destroy(worker->watchers[i]);
    }
    free(worker);
}

void kdki_let_look(worker *worker, bool movers)
{
    const watcher_set *watchers = &worker->engine->watchers;
    for (size_t i = 0; i < watchers->count; i++)
        if (((watchers->at[i]->traits & MOVES_BODIES) != 0) == movers)
            watchers->at[i]->look(worker->tile, worker->watchers[i], &worker->step);
}

bool kdki_let_locate(worker *worker)
{
    const watcher_set *watchers = &worker->engine->watchers;
    tile *tile = worker->tile;
    if (tile->holds_sources) return false;
    tile->laws->kernels->fill(tile->count, worker->fraction, 1);
    bool found = false;
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->at[i]->locate)
            found |= watchers->at[i]->locate(tile, worker->watchers[i], &worker->step, worker->fraction);
    return found;
}

void kdki_flush_watchers(worker *worker)
{
    const watcher_set *watchers = &worker->engine->watchers;
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->at[i]->flush) watchers->at[i]->flush(worker->tile, worker->watchers[i]);
}

void kdki_cut_at_events(worker *worker)
{
    if (worker->engine->watchers.traits & (STOPS_BODIES | MOVES_BODIES) && kdki_let_locate(worker))
        worker->engine->stepper->cut(worker->tile, worker->stepper, &worker->step, worker->fraction);
}
