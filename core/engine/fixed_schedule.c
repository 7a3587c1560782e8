#include "core/engine/schedule.h"
#include "core/tile/touches.h"

enum { TILE_BYTES = 24 << 10, MAX_TILE_SIZE = 2048, CACHE_BYTES = 32 << 20 };
/* With events a step is many short passes, and starting each costs more than reading from the L2 cache. So
 * does starting a tile for a single evaluation. */
enum { LARGE_TILE_BYTES = 128 << 10 };
/* A system of this size stays in the L2 cache, from which prefetching costs more than it saves. */
enum { NEAR_BYTES = 512 << 10 };

/* As many bodies as keep a stage's arrays within so many bytes, and few enough that every thread has some. */
static size_t bodies_in(size_t bytes, const kdk_system *system, const engine *engine)
{
    const law_set *laws = &engine->laws;
    const size_t axes = (size_t)system->dimension, threads = (size_t)laws->thread_limit;
    const unsigned needs = engine->watchers.needs;
    size_t rows = (size_t)state_rows(system) + (size_t)engine->stepper->busy_rows * axes;
    if (!laws->fuses || laws->force_count > 1 || laws->sources.term || needs) rows += axes;
    if (needs & (READS_START | HAS_EVENTS)) rows += 2 * axes;
    if (needs || laws->has_fields || clocks_of(system)) rows += 4;
    for (size_t i = 0; i < laws->term_count; i++) {
        const term *term = laws->terms[i].term;
        for (size_t k = term->force->plugin.kind == KDK_LAW_PAIR; k < KDK_MAX_PARAMETERS; k++)
            rows += term->columns[k] != NO_COLUMN;
    }
    if (laws->jacobians)
        rows += (size_t)(laws->jacobians->motion.count + tangent_rows_in(laws->jacobians->asked));
    size_t fitting = smaller(bytes / (rows * system->width), MAX_TILE_SIZE) / KDK_PADDING * KDK_PADDING;
    return larger(smaller(fitting, round_up((system->arrays.room + threads - 1) / threads, KDK_PADDING)),
                  KDK_PADDING);
}

static size_t state_bytes(const kdk_system *system, size_t bodies)
{
    return bodies * system->width * (size_t)state_rows(system);
}

static size_t usual_size(const kdk_system *system, const engine *engine)
{
    return bodies_in(engine->watchers.needs & HAS_EVENTS ? LARGE_TILE_BYTES : TILE_BYTES, system, engine);
}

static size_t tile_size(const kdk_system *system, const engine *engine)
{
    const bool is_brief =
        engine->method->kick_count == 1 && state_bytes(system, system->arrays.room) <= NEAR_BYTES;
    return is_brief ? bodies_in(LARGE_TILE_BYTES, system, engine) : usual_size(system, engine);
}

/* A device's worker claims no more than it can take. */
static bool claim_batch(worker *self, work_queue *queue)
{
    const size_t count = self->tile->system->count, threads = (size_t)queue->threads;
    if (atomic_load_explicit(&queue->next, memory_order_relaxed) >= count) return false;
    if (threads > 1) {
        const size_t batch = larger(count / self->capacity / (64 * threads), 1) * self->capacity;
        self->next = smaller(atomic_fetch_add(&queue->next, batch), count);
        self->end = smaller(self->next + batch, count);
    } else {
        self->next = atomic_load_explicit(&queue->next, memory_order_relaxed);
        self->end = self->tile->laws->is_for_device ? smaller(self->next + self->capacity, count) : count;
        atomic_store_explicit(&queue->next, self->end, memory_order_relaxed);
    }
    return self->next < self->end;
}

/* Of the forces' kernels, on one tile. */
static double calls_in(const engine *engine, const kdk_system *system, const stretch *stretch)
{
    double calls = 0;
    for (size_t i = 0; i < engine->laws.force_count; i++)
        calls += engine->laws.terms[i].term->force->plugin.flags & KDK_PER_AXIS ? system->dimension : 1;
    return calls * ((stretch->steps - 1) * engine->method->info.evaluations + engine->method->kick_count);
}

static void load_next_tile(worker *self, const stretch *stretch)
{
    tile *tile = self->tile;
    const kdk_system *system = tile->system;
    /* One step of a system that no cache holds is bound by memory, which small tiles keep busier. */
    const size_t bytes = state_bytes(system, system->count);
    size_t size = self->capacity;
    if (stretch->steps == 1 && bytes > CACHE_BYTES)
        size = round_up(size / 3, KDK_PADDING);
    else if (stretch->steps > 1 && !tile->laws->is_for_device)
        size = smaller(size, usual_size(system, self->engine));
    size = smaller(size, self->end - self->next);
    kdki_tile_load(tile, self->next, size, stretch);
    self->next += size;
    if (bytes > NEAR_BYTES && self->next + size <= self->end)
        kdki_tile_expect(tile, self->next, calls_in(self->engine, system, stretch));
}

static bool fill(worker *self, work_queue *queue)
{
    tile *tile = self->tile;
    if (tile->count) return false;
    if (queue->takes_sources && atomic_exchange(&queue->next, SIZE_MAX) == 0)
        kdki_tile_load_sources(tile, queue->pool_owner, queue->stretch);
    while (!tile->count && (self->next < self->end || claim_batch(self, queue)))
        load_next_tile(self, queue->stretch);
    if (!tile->count) return false;
    self->engine->stepper->load(tile, self->step.stepper);
    self->step.number = self->last_step = 0;
    return true;
}

static void retire(worker *self, size_t count)
{
    if (count == 0) return;
    flush_events(self);
    kdki_tile_put(self->tile, self->lanes, count, self->tile->system);
    kdki_tile_drop(self->tile, self->lanes, count);
}

static void retire_stopped(worker *self)
{
    const tile *tile = self->tile;
    const size_t count = apply_outcomes(self);
    clear_outcomes(self);
    const bool is_over = !clocks_of(tile->system) && (double)self->step.number == tile->range.steps;
    if (!is_over || self->engine->stepper->finish) retire(self, count);
}

/* The rest go on under another plan. */
static bool end_without_sources(worker *self)
{
    tile *tile = self->tile;
    flush_events(self);
    size_t count = apply_outcomes(self);
    clear_outcomes(self);
    self->has_lost_sources = true;
    if (!self->engine->stepper->finish) {
        kdki_tile_store(tile);
        return false;
    }
    kdki_tile_put(tile, self->lanes, count, tile->system);
    self->engine->stepper->finish(tile, &self->step);
    for (size_t lane = count = 0; lane < tile->count; lane++)
        if (!is_stopped(tile->system, body_at(tile, lane))) self->lanes[count++] = lane;
    kdki_tile_put(tile, self->lanes, count, tile->system);
    tile->count = 0;
    return false;
}

/* The next step at which some body ends, or the present one if all have. */
static int64_t next_end(const worker *self)
{
    const tile *tile = self->tile;
    if (!clocks_of(tile->system)) return (int64_t)tile->range.steps;
    double next = MAX_STEPS;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double end = tile->owners[lane].range.steps;
        if (end > (double)self->step.number && end < next) next = end;
    }
    return next == MAX_STEPS ? self->step.number : (int64_t)next;
}

static bool release(worker *self, const work_queue *queue)
{
    (void)queue;
    tile *tile = self->tile;
    const stepper *stepper = self->engine->stepper;
    if (tile->holds_sources && (self->step.has_outcome || (tile->touches && tile->touches->count)))
        return end_without_sources(self);
    if (self->step.has_outcome) retire_stopped(self);
    if (tile->count && self->step.number < self->last_step) return false;

    self->last_step = next_end(self);
    const bool goes_on = tile->count && self->step.number < self->last_step;
    size_t done = 0;
    for (size_t lane = 0; goes_on && clocks_of(tile->system) && lane < tile->count; lane++)
        if (tile->owners[lane].range.steps <= (double)self->step.number) self->lanes[done++] = lane;
    if (goes_on && done == 0) return false;
    if (stepper->finish && tile->count) stepper->finish(tile, &self->step);
    retire(self, done);
    if (goes_on) return stepper->finish;
    flush_events(self);
    tile->drops_a |= tile->count && !tile->a_is_current;
    kdki_tile_store(tile);
    return false;
}

static void put_back(worker *self, const work_queue *queue)
{
    (void)queue;
    apply_outcomes(self);
    clear_outcomes(self);
    kdki_tile_store(self->tile);
}

const schedule kdki_fixed_schedule = {tile_size, fill, release, put_back, 0};
