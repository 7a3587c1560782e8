#include "roaming_threads.h"

#include "core/base/stopwatch.h"
#include "core/executors/gpu.h"
#include "core/run/ephemeris_writer.h"

#include <stdlib.h>

/* Lanes of so many bytes keep the plugins' pipelines full, and most of a step's rows within the L1 cache. */
enum { ROW_BYTES = 1024 };
enum { BODIES_WORTH_A_THREAD = 32 };

typedef struct {
    kdk_system *system;
    offload *offload;
    size_t left_to_threads; /* the first body whose last step is due, or SIZE_MAX while it is the device's
                               turn */
    ephemeris_writer *ephemeris_writer; /* NULL unless something reads the sources' record */
    roamer sources;                     /* without a worker if there are none */
    int count;
    roamer roamers[];
} band;

static void dismiss(roamer *roamer)
{
    kdki_worker_destroy(roamer->worker);
    kdki_array_destroy(roamer->notices);
    kdki_array_destroy(roamer->covering);
}

static void finish(void *own)
{
    band *band = own;
    if (!band) return;
    for (int i = 0; i < band->count; i++) dismiss(&band->roamers[i]);
    dismiss(&band->sources);
    kdki_ephemeris_writer_destroy(band->ephemeris_writer);
    free(band);
}

static bool hire(roamer *roamer, kdk_system *system, const engine *engine, size_t capacity)
{
    roamer->capacity = capacity;
    roamer->worker = kdki_worker_create(system, engine, capacity);
    roamer->notices = kdki_array_create(capacity, sizeof *roamer->notices);
    roamer->covering = kdki_array_create(capacity, sizeof *roamer->covering);
    return roamer->worker && roamer->notices && roamer->covering;
}

static void *start(kdk_system *system, const engine *engine)
{
    const source_set *sources = &engine->laws.sources;
    const size_t threads =
        larger(smaller((size_t)engine->laws.thread_limit, system->arrays.room / BODIES_WORTH_A_THREAD), 1);
    const size_t capacity = smaller(ROW_BYTES / system->width, system->arrays.room / threads + 1);
    band *made = calloc(1, sizeof *made + threads * sizeof(roamer));
    if (!made) return NULL;
    made->system = system;
    made->offload = engine->offload;
    bool whole = !sources->count || hire(&made->sources, system, engine, sources->count);
    if (whole && sources->ephemeris)
        whole = (made->ephemeris_writer = kdki_ephemeris_writer_create(system, engine));
    while (whole && (size_t)made->count < threads)
        whole = hire(&made->roamers[made->count++], system, engine, capacity);
    if (whole) return made;
    finish(made);
    return NULL;
}

typedef struct {
    band *band;
    queue queue;
} trip;

static void roam(void *context, int worker)
{
    trip *trip = context;
    kdki_roam(&trip->band->roamers[worker], &trip->queue);
}

/* Takes the queue's bodies to the barrier or their goal, and gives the first that has not got there. */
static size_t send_roamers(band *band, kdk_system *pool_owner, queue terms)
{
    tally *total = &band->system->tally;
    trip trip = {band, terms};
    const int threads = kdki_pool_run(&pool_owner->pool, band->count, roam, &trip);
    if (threads > total->threads_used) total->threads_used = threads;
    for (int i = 0; i < threads; i++) collect_work(band->roamers[i].worker);
    return trip.queue.first_unfinished;
}

/* A GPU leaves a sample's last step to the threads, which keep its interpolant. The sources come last, so
 * that none is ever ahead of a body that feels it by more than the record. */
static size_t send_all(band *band, kdk_system *pool_owner, queue terms, size_t first)
{
    size_t unfinished = SIZE_MAX;
    if (band->offload && band->left_to_threads == SIZE_MAX) {
        if ((unfinished = kdki_offload_roam(band->offload, &terms)) != SIZE_MAX) return unfinished;
        band->left_to_threads = terms.outing->follower ? 0 : SIZE_MAX;
    }
    terms.batch = larger(smaller(band->system->count / (16 * (size_t)band->count), LARGEST_BATCH), 1);
    terms.next = band->offload ? band->left_to_threads : first;
    terms.first_unfinished = SIZE_MAX;
    if (terms.next != SIZE_MAX) unfinished = band->left_to_threads = send_roamers(band, pool_owner, terms);
    if (!band->sources.worker || unfinished != SIZE_MAX) return unfinished;

    terms.next = 0;
    terms.takes_sources = true;
    kdki_tile_load_sources(band->sources.worker->tile, pool_owner, &(stretch){TAKE_STEPS, 0, 0});
    kdki_roam(&band->sources, &terms);
    collect_work(band->sources.worker);
    return terms.first_unfinished == SIZE_MAX ? SIZE_MAX : 0;
}

/* Gives whether all bodies have reached their goals. */
static bool go_through_window(band *band, kdk_system *pool_owner, queue terms)
{
    const time_span all = kdki_span_of(band->system, terms.stretch);
    if (all.direction == 0) return send_all(band, pool_owner, terms, 0) == SIZE_MAX;
    const window window =
        kdki_write_window(band->ephemeris_writer, pool_owner, &all,
                          terms.stretch->kind == STEP_PAST ? all.last_end : all.last_target);
    if (window.is_behind && window.is_last) kdki_give_up(band->system, terms.stretch, pool_owner);
    if (window.is_behind) return false;
    terms.barrier = window.barrier;
    terms.direction = all.direction;
    return send_all(band, pool_owner, terms, 0) == SIZE_MAX &&
           !(window.barrier * all.direction < all.last_target);
}

static void run(void *own, kdk_system *pool_owner, const stretch *stretch, outing *outing)
{
    band *band = own;
    const queue terms = {.stretch = stretch, .outing = outing, .barrier = NAN};
    if (outing->is_first) band->left_to_threads = SIZE_MAX;
    if (!band->ephemeris_writer) {
        outing->first = send_all(band, pool_owner, terms, outing->first);
        return;
    }
    const size_t held = crossing_bytes(&band->system->crossings);
    do {
        if (go_through_window(band, pool_owner, terms)) outing->first = SIZE_MAX;
        outing->is_first = false;
    } while (outing->first != SIZE_MAX && seconds_now() < outing->deadline &&
             crossing_bytes(&band->system->crossings) - held < CROSSING_BYTES_IN_STRETCH);
}

const executor kdki_roaming_threads = {.start = start, .run = run, .finish = finish};
