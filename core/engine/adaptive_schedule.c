#include "adaptive_schedule.h"

#include "core/base/stopwatch.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/steppers/controller.h"

/* New bodies cost the whole tile one evaluation, so they wait until this part of its lanes is free. */
enum { REFILL_FRACTION = 32, ATTEMPTS_BETWEEN_CLOCKS = 8 };

const array_spec kdki_interpolants = {.name = "curve"};

static pace *pace_of(const roamer *roamer)
{
    return roamer->worker->stepper;
}

/* ---- Bodies in ---- */

static void set_time(const kdk_system *system, size_t body, double time)
{
    clocks_of(system)[body] = clock_from(time, clocks_of(system)[body].dt);
}

static void catch_up(kdk_system *follower, const kdk_system *system, size_t body)
{
    if (clocks_of(follower)[body].time != clocks_of(system)[body].time ||
        statuses_of(follower)[body] != statuses_of(system)[body])
        kdki_copy_body(&follower->arrays, body, &system->arrays, body, 0);
}

/* Gives where a body has to go, or NaN if it needs no lane. */
static double target_of(const queue *queue, kdk_system *system, size_t body)
{
    kdk_system *follower = queue->outing->follower;
    const double now = clocks_of(system)[body].time, t = queue->stretch->target;
    const bool has_stepped = follower && clocks_of(follower)[body].time != now; /* and so is finite */
    destination destination = {now, false};
    if (can_step(system, body)) {
        destination = destination_of(system, body, now, t);
        if (statuses_of(system)[body] != KDK_BODY_ENCOUNTER)
            statuses_of(system)[body] = destination.waits ? KDK_BODY_WAITING : KDK_BODY_OK;
    }
    if (destination.target != now && is_past_barrier(queue, now)) return NAN;
    if (destination.target != now && (has_stepped || kdki_body_status(system, body) != KDK_BODY_NONFINITE))
        return destination.target;
    if (destination.target != now) set_time(system, body, destination.target);
    if (follower) catch_up(follower, system, body);
    return NAN;
}

static inline bool step_holds(double from, double to, double t)
{
    return ((from < to) & (t < to)) | ((from > to) & (t > to));
}

/* Lists the bodies of the next batch that has any, but for those whose last step holds the target already.
 * They come at random, so this takes no branch on them. */
static bool claim_batch(roamer *roamer, const kdk_system *system)
{
    queue *queue = roamer->queue;
    const kdk_system *follower = queue->outing->follower;
    const body_clock *ahead = clocks_of(system), *behind = follower ? clocks_of(follower) : ahead;
    const double t = queue->stretch->target;
    const term *pair = roamer->worker->tile->laws->sources.term;
    size_t listed = 0;
    while (!listed && atomic_load_explicit(&queue->next, memory_order_relaxed) < system->count) {
        const size_t first = atomic_fetch_add(&queue->next, queue->batch);
        for (size_t body = first, end = smaller(first + queue->batch, system->count); body < end; body++) {
            roamer->batch[listed] = body;
            listed += !step_holds(behind[body].time, ahead[body].time, t) &&
                      is_source(system, pair, body) == queue->takes_sources;
        }
    }
    roamer->next = 0;
    roamer->end = listed;
    return listed > 0;
}

/* The sources reach the barrier by their own steps, of which it is the end of one. Other bodies land on it.
 */
static void set_out(roamer *roamer, size_t lane, void *const *control)
{
    tile *tile = roamer->worker->tile;
    const queue *queue = roamer->queue;
    const pace *pace = pace_of(roamer);
    const size_t body = tile->owners[lane].body;
    const double direction = pace->goal[lane] > pace->time[lane] ? 1 : -1;
    const int kind = queue->stretch->kind;
    pace->limit[lane] = kind == FINISH_AT   ? pace->goal[lane]
                        : kind == STEP_PAST ? end_of(tile->system, body)
                                            : direction * INFINITY;
    if (is_past_barrier(queue, pace->goal[lane])) pace->goal[lane] = queue->barrier;
    if (is_past_barrier(queue, pace->limit[lane]) && !queue->takes_sources)
        pace->limit[lane] = queue->barrier;
    tile->body_steps -= (*pace->steps)[lane];
    kdki_set_direction(tile->system, control, lane, body, direction);
}

bool kdki_refill(roamer *roamer)
{
    tile *tile = roamer->worker->tile;
    kdk_system *system = tile->system;
    const pace *pace = pace_of(roamer);
    const size_t first = tile->count;
    if (roamer->capacity - first < roamer->capacity / REFILL_FRACTION) return false;
    size_t lane = first;
    while (lane < roamer->capacity && (roamer->next < roamer->end || claim_batch(roamer, system))) {
        const size_t body = roamer->batch[roamer->next++];
        const double target = target_of(roamer->queue, system, body);
        if (isnan(target)) continue;
        tile->owners[lane].body = body;
        pace->time[lane] = clocks_of(system)[body].time;
        pace->goal[lane++] = target;
    }
    if (lane == first) return false;
    kdki_tile_add(tile, lane - first);
    void *const *control = kdki_carried(tile, kdki_control.name);
    for (lane = first; lane < tile->count; lane++) set_out(roamer, lane, control);
    return true;
}

/* ---- Bodies out ---- */

void kdki_put_roamers(const roamer *roamer, const size_t *lanes, size_t count, const kdk_system *to)
{
    tile *tile = roamer->worker->tile;
    kdki_tile_put(tile, lanes, count, to);
    for (size_t i = 0; i < count; i++) {
        const size_t body = tile->owners[lanes[i]].body;
        const double time = pace_of(roamer)->time[lanes[i]];
        set_time(to, body, time);
        statuses_of(to)[body] = statuses_of(tile->system)[body];
        if (is_stopped(to, body)) stop_times_of(to)[body] = time;
    }
}

/* A lane that has passed its goal keeps the interpolant to it. Any other is where the follower should be,
 * too. */
static void inform_follower(roamer *roamer, size_t count, kdk_system *follower)
{
    worker *worker = roamer->worker;
    const pace *pace = pace_of(roamer);
    size_t covering = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t lane = worker->lanes[i];
        const double behind = clocks_of(follower)[worker->tile->owners[lane].body].time;
        if (step_holds(behind, pace->time[lane], pace->goal[lane]))
            roamer->covering[covering++] = lane;
        else
            kdki_put_roamers(roamer, &lane, 1, follower);
    }
    if (covering == 0) return;
    const interpolant *path = worker->step.trace(&worker->step);
    body_array interpolants = *kdki_find_array(&worker->tile->system->arrays, kdki_interpolants.name);
    interpolants.rows--;
    kdki_tile_scatter(worker->tile, roamer->covering, covering, path->terms, &interpolants);
    interpolants.data = array_row(&interpolants, interpolants.rows);
    interpolants.rows = 1;
    kdki_tile_scatter(worker->tile, roamer->covering, covering, (void *[]){(void *)path->dt}, &interpolants);
}

/* Hands back the first `count` of the worker's list of lanes. */
static void release(roamer *roamer, size_t count)
{
    worker *worker = roamer->worker;
    tile *tile = worker->tile;
    if (count == 0) return;
    if (roamer->queue->outing->follower) inform_follower(roamer, count, roamer->queue->outing->follower);
    kdki_put_roamers(roamer, worker->lanes, count, tile->system);
    for (size_t i = 0; i < count; i++) tile->body_steps += (*pace_of(roamer)->steps)[worker->lanes[i]];
    kdki_tile_drop(tile, worker->lanes, count);
}

static void release_halted(roamer *roamer)
{
    worker *worker = roamer->worker;
    interval *step = &worker->step;
    for (size_t i = 0; i < step->halt_count; i++) {
        const size_t lane = worker->lanes[i] = step->halts[i].lane;
        statuses_of(worker->tile->system)[body_at(worker->tile, lane)] = (uint8_t)step->halts[i].status;
    }
    release(roamer, step->halt_count);
    step->halt_count = 0;
}

static void heed_notices(roamer *roamer)
{
    worker *worker = roamer->worker;
    tile *tile = worker->tile;
    const size_t count = worker->engine->stepper->aim(tile, worker->stepper, roamer->notices);
    const int kind = roamer->queue->stretch->kind;
    size_t leaving = 0, nearing = 0;
    for (const notice *notice = roamer->notices; notice < roamer->notices + count; notice++) {
        if (notice->news == FAILED)
            statuses_of(tile->system)[body_at(tile, notice->lane)] = KDK_BODY_UNCONVERGED;
        if (notice->news != ABOUT_TO_ARRIVE || (kind == STEP_TOWARD && !ends_at_barrier(roamer->queue)))
            worker->lanes[leaving++] = notice->lane;
        else if (kind == STEP_PAST)
            roamer->covering[nearing++] = notice->lane;
    }
    if (nearing) kdki_put_roamers(roamer, roamer->covering, nearing, roamer->queue->outing->follower);
    release(roamer, leaving);
}

static void pause_all(roamer *roamer)
{
    const tile *tile = roamer->worker->tile;
    size_t first = roamer->next < roamer->end ? roamer->batch[roamer->next] : roamer->queue->next;
    for (size_t lane = 0; lane < tile->count; lane++) {
        roamer->worker->lanes[lane] = lane;
        first = smaller(first, tile->owners[lane].body);
    }
    release(roamer, tile->count);
    atomic_size_t *least = &roamer->queue->first_unfinished;
    for (size_t seen = *least; first < seen && !atomic_compare_exchange_weak(least, &seen, first);) {
    }
}

/* ---- Steps ---- */

/* Gives whether any body was moved. */
static bool let_movers_look(worker *worker)
{
    const tile *tile = worker->tile;
    void *jumped = worker->step.jumped;
    if (!jumped) return false;
    kdki_let_look(worker, true);
    bool any = false;
    for (size_t lane = 0; lane < tile->count; lane++) any |= value_at(jumped, lane, tile->system->width) != 0;
    memset(jumped, 0, tile->count * tile->system->width);
    return any;
}

static void open_lanes(roamer *roamer)
{
    worker *worker = roamer->worker;
    worker->step.is_instant = true;
    let_movers_look(worker);
    worker->engine->stepper->open(worker->tile, worker->stepper, &worker->step);
    kdki_let_look(worker, false);
    release_halted(roamer);
    heed_notices(roamer);
}

/* Gives whether the lanes have to be opened again. */
static bool take_step(roamer *roamer)
{
    worker *worker = roamer->worker;
    worker->engine->stepper->attempt(worker->tile, worker->stepper, &worker->step);
    kdki_cut_at_events(worker);
    kdki_let_look(worker, false);
    release_halted(roamer);
    const bool moved = let_movers_look(worker);
    heed_notices(roamer);
    return moved;
}

void kdki_roam(roamer *roamer, queue *queue)
{
    tile *tile = roamer->worker->tile;
    roamer->queue = queue;
    roamer->next = roamer->end = 0;
    kdki_tile_clear(tile);
    bool moved = false;
    for (unsigned attempts = 1;; attempts++) {
        const bool added = kdki_refill(roamer);
        if (tile->count == 0) break;
        if (added || moved) open_lanes(roamer);
        moved = tile->count && take_step(roamer);
        if (attempts % ATTEMPTS_BETWEEN_CLOCKS != 0) continue;
        if (seconds_now() > queue->outing->deadline ||
            crossing_bytes(&tile->crossings) > CROSSING_BYTES_IN_STRETCH) {
            pause_all(roamer);
            break;
        }
    }
    kdki_flush_watchers(roamer->worker);
}
