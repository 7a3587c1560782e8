#include "threads.h"

#include "core/engine/fixed_schedule.h"
#include "core/executors/gpu.h"

#include <stdlib.h>

enum { TILE_BYTES = 24 << 10, MAX_TILE_SIZE = 2048, CACHE_BYTES = 32 << 20 };
/* A system of this size stays in the L2 cache, from which prefetching costs more than it saves. */
enum { NEAR_BYTES = 512 << 10 };

typedef struct {
    kdk_system *system;
    const engine *engine;
    size_t tile_size;
    double calls_in_step, calls_at_end; /* of the forces' kernels, on one tile */
    worker *sources;
    int walker_count; /* one for each thread that can have work */
    worker *walkers[KDK_MAX_THREADS];
} crew;

/* As many bodies as keep a stage's arrays within the L1 cache, and few enough that every thread has some. */
static size_t choose_tile_size(const kdk_system *system, const engine *engine)
{
    const law_set *laws = &engine->laws;
    const size_t axes = (size_t)system->dimension, threads = (size_t)laws->thread_limit;
    const bool watched = engine->watchers.count;
    size_t rows = (size_t)state_rows(system) + (size_t)engine->stepper->busy_rows * axes;
    if (!laws->fuses || laws->force_count > 1 || laws->sources.term || watched) rows += axes;
    if (engine->watchers.traits & READS_START) rows += 2 * axes;
    if (watched || laws->has_fields || clocks_of(system)) rows += 4;
    for (size_t i = 0; i < laws->term_count; i++) {
        const term *term = laws->terms[i].term;
        for (size_t k = term->force->plugin.kind == KDK_LAW_PAIR; k < KDK_MAX_PARAMETERS; k++)
            rows += term->columns[k] != NO_COLUMN;
    }
    size_t fitting = smaller(TILE_BYTES / (rows * system->width), MAX_TILE_SIZE) / KDK_PADDING * KDK_PADDING;
    return larger(smaller(fitting, round_up((system->arrays.room + threads - 1) / threads, KDK_PADDING)),
                  KDK_PADDING);
}

static void finish(void *own)
{
    crew *crew = own;
    if (!crew) return;
    kdki_worker_destroy(crew->sources);
    for (int i = 0; i < crew->walker_count; i++) kdki_worker_destroy(crew->walkers[i]);
    free(crew);
}

static bool hire(crew *crew)
{
    const law_set *laws = &crew->engine->laws;
    const size_t tiles = larger((crew->system->arrays.room + crew->tile_size - 1) / crew->tile_size, 1);
    if (laws->sources.count &&
        !(crew->sources = kdki_worker_create(crew->system, crew->engine, laws->sources.count)))
        return false;
    for (; (size_t)crew->walker_count < smaller(tiles, (size_t)laws->thread_limit); crew->walker_count++)
        if (!(crew->walkers[crew->walker_count] =
                  kdki_worker_create(crew->system, crew->engine, crew->tile_size)))
            return false;
    return true;
}

static void *start(kdk_system *system, const engine *engine)
{
    crew *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->system = system;
    made->engine = engine;
    made->tile_size = choose_tile_size(system, engine);
    double calls = 0;
    for (size_t i = 0; i < engine->laws.force_count; i++)
        calls += engine->laws.terms[i].term->force->plugin.flags & KDK_PER_AXIS ? system->dimension : 1;
    made->calls_in_step = calls * engine->method->info.evaluations;
    made->calls_at_end = calls * (engine->method->kick_count - engine->method->info.evaluations);
    if (hire(made)) return made;
    finish(made);
    return NULL;
}

static void walk_bodies(const crew *crew, worker *worker, size_t first, size_t end, const stretch *stretch)
{
    /* One step of a system that no cache holds is bound by memory, which small tiles keep busier. */
    const size_t bytes = crew->system->count * crew->system->width * (size_t)state_rows(crew->system);
    const bool streams = stretch->steps == 1 && bytes > CACHE_BYTES;
    const size_t size = streams ? round_up(crew->tile_size / 3, KDK_PADDING) : crew->tile_size;
    for (; first < end; first += size) {
        kdki_tile_load(worker->tile, first, smaller(size, end - first), stretch);
        if (bytes > NEAR_BYTES && first + 2 * size <= end)
            kdki_tile_expect(worker->tile, first + size,
                             stretch->steps * crew->calls_in_step + crew->calls_at_end);
        kdki_walk(worker);
    }
}

typedef struct {
    const crew *crew;
    const stretch *stretch;
    size_t batch; /* bodies that a thread claims at once */
    atomic_size_t next;
} shift;

static void walk_batches(void *context, int worker)
{
    shift *work = context;
    const size_t count = work->crew->system->count;
    for (size_t first; (first = atomic_fetch_add(&work->next, work->batch)) < count;)
        walk_bodies(work->crew, work->crew->walkers[worker], first, smaller(first + work->batch, count),
                    work->stretch);
}

static void walk_tiles(const crew *crew, kdk_system *pool_owner, const stretch *stretch)
{
    kdk_system *system = crew->system;
    double worth = cost_of_step(crew->engine, system->count) * stretch->steps * (1 / WORTH_A_THREAD);
    int threads = worth < crew->walker_count ? (int)worth : crew->walker_count;
    if (threads <= 1) {
        walk_bodies(crew, crew->walkers[0], 0, system->count, stretch);
        collect_work(crew->walkers[0]);
        return;
    }
    size_t tiles_in_batch = larger(system->count / crew->tile_size / (64 * (size_t)threads), 1);
    shift work = {crew, stretch, tiles_in_batch * crew->tile_size, 0};
    threads = kdki_pool_run(&pool_owner->pool, threads, walk_batches, &work);
    if (threads > system->tally.threads_used) system->tally.threads_used = threads;
    for (int i = 0; i < threads; i++) collect_work(crew->walkers[i]);
}

static void run(void *own, kdk_system *pool_owner, const stretch *stretch, outing *outing)
{
    (void)outing;
    const crew *crew = own;
    if (crew->sources) {
        kdki_tile_load_sources(crew->sources->tile, pool_owner, stretch);
        kdki_walk(crew->sources);
        collect_work(crew->sources);
    }
    if (crew->engine->offload)
        kdki_offload_walk(crew->engine->offload, stretch);
    else if (crew->engine->laws.sources.count < crew->system->count)
        walk_tiles(crew, pool_owner, stretch);
}

const executor kdki_threads = {.start = start, .run = run, .finish = finish};
