#include "roaming_threads.h"

#include "core/run/roam.h"

#include <stdlib.h>

/* Lanes of so many bytes keep the plugins' pipelines full, and most of a step's rows within the L1 cache. */
enum { ROW_BYTES = 1024 };
enum { BODIES_WORTH_A_THREAD = 32 };

typedef struct {
    kdk_system *system;
    int count;
    roamer roamers[];
} band;

static void finish(void *own)
{
    band *band = own;
    for (int i = 0; band && i < band->count; i++) {
        kdki_walker_destroy(band->roamers[i].walker);
        kdki_array_destroy(band->roamers[i].notices);
        kdki_array_destroy(band->roamers[i].covering);
    }
    free(band);
}

static void *start(kdk_system *system, const recipe *recipe)
{
    const size_t threads =
        larger(smaller((size_t)recipe->laws.thread_limit, system->arrays.room / BODIES_WORTH_A_THREAD), 1);
    const size_t capacity = smaller(ROW_BYTES / system->width, system->arrays.room / threads + 1);
    band *made = calloc(1, sizeof *made + threads * sizeof(roamer));
    if (!made) return NULL;
    made->system = system;
    while ((size_t)made->count < threads) {
        roamer *next = &made->roamers[made->count++];
        next->capacity = capacity;
        next->walker = kdki_walker_create(system, recipe, capacity);
        next->notices = kdki_array_create(capacity, sizeof *next->notices);
        next->covering = kdki_array_create(capacity, sizeof *next->covering);
        if (next->walker && next->notices && next->covering) continue;
        finish(made);
        return NULL;
    }
    return made;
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

static void run(void *own, kdk_system *pool_owner, const stretch *stretch, outing *outing)
{
    band *band = own;
    tally *total = &band->system->tally;
    const size_t batch = larger(smaller(band->system->count / (16 * (size_t)band->count), LARGEST_BATCH), 1);
    trip trip = {band, {stretch, outing, batch, outing->first, SIZE_MAX}};
    const int threads = kdki_pool_run(&pool_owner->pool, band->count, roam, &trip);
    if (threads > total->threads_used) total->threads_used = threads;
    for (int i = 0; i < threads; i++) collect_work(band->roamers[i].walker);
    outing->first = trip.queue.first_unfinished;
}

const executor kdki_roaming_threads = {.start = start, .run = run, .finish = finish};
