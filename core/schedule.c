/* Cuts a run into stretches, and shares each stretch's tiles among the threads. */
#include "schedule.h"

#include "tile.h"

#include <time.h>

/* A stretch aims at the usual time. But each one costs a trip to memory and often one more evaluation of the
 * forces, so to reach enough steps it may be longer, and in a very large system longer still. */
#define USUAL_SECONDS 0.2
#define ENOUGH_STEPS 64
#define LONGER_SECONDS 0.7
#define LONGEST_SECONDS_A_BODY 20e-9
#define CACHE_BYTES (32 << 20)

typedef struct {
    kdk_system *system;
    const stretch *stretch;
    size_t batch; /* bodies that a thread claims at once */
    atomic_size_t next;
} tile_job;

static void run_bodies(tile *tile, size_t first, size_t end, const stretch *stretch)
{
    /* One step of a system that no cache holds is bound by memory, which small tiles keep busier. */
    const bool streams =
        stretch->steps == 1 && tile->system->stride * (size_t)tile->system->row_count > CACHE_BYTES;
    const size_t size = streams ? round_up(tile->plan->tile_size / 3, KDK_PADDING) : tile->plan->tile_size;
    for (; first < end; first += size) {
        kdki_tile_load(tile, first, smaller(size, end - first), stretch);
        if (first + 2 * size <= end) kdki_tile_expect(tile, first + size, stretch);
        kdki_tile_run(tile);
    }
}

static void run_batches(void *context, int worker)
{
    tile_job *job = context;
    const size_t count = job->system->count;
    for (size_t first; (first = atomic_fetch_add(&job->next, job->batch)) < count;)
        run_bodies(job->system->plan->tiles[worker], first, smaller(first + job->batch, count), job->stretch);
}

static void collect_work(kdk_system *system, tile *tile)
{
    system->body_steps += tile->body_steps;
    tile->body_steps = 0;
}

static void run_tiles(kdk_system *system, kdk_system *owner, const stretch *stretch)
{
    plan *plan = system->plan;
    double worth = plan->cost_of_step * stretch->steps * (1 / WORTH_A_THREAD);
    int threads = worth < plan->tile_count ? (int)worth : plan->tile_count;
    if (threads <= 1) {
        run_bodies(plan->tiles[0], 0, system->count, stretch);
        collect_work(system, plan->tiles[0]);
        return;
    }
    size_t tiles_in_batch = larger(system->count / plan->tile_size / (64 * (size_t)threads), 1);
    tile_job job = {system, stretch, tiles_in_batch * plan->tile_size, 0};
    threads = kdki_pool_run(&owner->pool, threads, run_batches, &job);
    if (threads > system->threads_used) system->threads_used = threads;
    for (int i = 0; i < threads; i++) collect_work(system, plan->tiles[i]);
}

void kdki_tick(kdk_system *system, const stretch *stretch)
{
    double taken = leg_of(clock_of(system, 0), stretch).steps;
    bool alike = true;
    if (!system->clocks) system->clock = clock_after(system->clock, stretch);
    for (size_t i = 0; system->clocks && i < system->count; i++) {
        alike &= leg_of(system->clocks[i], stretch).steps == taken;
        system->clocks[i] = clock_after(system->clocks[i], stretch);
    }
    system->steps = alike && system->steps >= 0 ? system->steps + (int64_t)taken : -1;
    if (taken > 0 || !alike) system->landed_at = NAN;
}

static void run_stretch(kdk_system *system, kdk_system *owner, const stretch *stretch)
{
    const source_set *sources = &system->plan->sources;
    if (sources->count) {
        kdki_tile_load_sources(sources->tile, owner, stretch);
        kdki_tile_run(sources->tile);
        collect_work(system, sources->tile);
    }
    if (sources->count < system->count) run_tiles(system, owner, stretch);
    kdki_tick(system, stretch);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The length of a stretch changes no bit, so it can follow the clock on the wall. */
static void run_timed_stretch(kdk_system *system, kdk_system *owner, const stretch *stretch)
{
    double start = seconds_now();
    run_stretch(system, owner, stretch);
    double per_second = stretch->steps / fmax(seconds_now() - start, 1e-6);
    double longest =
        fmax(LONGER_SECONDS, LONGEST_SECONDS_A_BODY * (double)system->count / system->plan->tile_count);
    double steps = fmax(per_second * USUAL_SECONDS, fmin(per_second * longest, ENOUGH_STEPS));
    system->plan->stretch_steps = fmin(fmax(floor(steps), 1), system->plan->most_steps);
}

kdk_status kdki_measure_goal(const kdk_system *system, const stretch *goal, double *most, bool *lands)
{
    *most = 0;
    *lands = true;
    for (size_t i = 0; i < (system->clocks ? system->count : 1); i++) {
        clock_span span;
        kdk_status status = kdki_span_of(clock_of(system, i), goal, &span);
        if (status) return status;
        if (span.steps > *most) *most = span.steps;
        *lands &= span.lands;
    }
    return KDK_OK;
}

static bool is_cancelled(kdk_system *owner)
{
    return atomic_load_explicit(&owner->cancelled, memory_order_relaxed) &&
           atomic_exchange(&owner->cancelled, false);
}

static bool observer_cancels(const kdk_system *owner, double fraction)
{
    if (!owner->observer) return false;
    USE_DEFAULT_FLOAT_MODE; /* undoes whatever the host's code does to the mode */
    return owner->observer(owner->observer_context, fraction);
}

kdk_status kdki_advance(kdk_system *system, const stretch *goal, run_part part)
{
    double total;
    bool lands;
    kdk_status status = kdk_system_prepare(system);
    if (status || (status = kdki_measure_goal(system, goal, &total, &lands))) return status;
    if (system->settings.tolerance > 0) return kdki_converge(system, *goal, part);

    kdk_system *owner = part.owner;
    double done = 0;
    do {
        if (is_cancelled(owner)) return FAIL(KDK_CANCELLED, "the run was cancelled");
        bool is_last = total - done <= system->plan->stretch_steps;
        stretch next = {goal->kind == TAKE_STEPS ? TAKE_STEPS : STEP_TOWARD,
                        is_last ? total - done : system->plan->stretch_steps, goal->target};
        (is_last ? run_stretch : run_timed_stretch)(system, owner, &next);
        done += next.steps;
        if (is_last && goal->kind == FINISH_AT) {
            if (!lands) run_stretch(system, owner, &(stretch){FINISH_AT, 1, goal->target});
            system->landed_at = goal->target;
        }
        double fraction = part.done + part.share * (is_last ? 1 : done / total);
        if (observer_cancels(owner, fraction) && !(is_last && fraction >= 1))
            return FAIL(KDK_CANCELLED, "the observer cancelled the run");
    } while (done < total);
    return KDK_OK;
}

kdk_status kdk_system_step(kdk_system *system, int64_t steps)
{
    if (!system) return FAIL_NULL("system");
    if (steps < 0)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the number of steps is negative; to go back in time, give a negative dt");
    USE_DEFAULT_FLOAT_MODE;
    return kdki_advance(system, &(stretch){TAKE_STEPS, (double)steps, 0}, (run_part){system, 0, 1});
}

kdk_status kdk_system_step_to(kdk_system *system, double t)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    return kdki_advance(system, &(stretch){FINISH_AT, 0, t}, (run_part){system, 0, 1});
}
