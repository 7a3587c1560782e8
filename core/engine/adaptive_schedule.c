#include "core/engine/schedule.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/steppers/controller.h"

/* Lanes of so many bytes keep the plugins' pipelines full, and most of a step's rows within the L1 cache. */
enum { ROW_BYTES = 1024, BODIES_WORTH_A_THREAD = 32 };
/* New bodies cost the whole tile one evaluation, so they wait until this part of its lanes is free. */
enum { REFILL_FRACTION = 32 };

const array_spec kdki_interpolants = {.name = "interpolant"};

static size_t tile_size(const kdk_system *system, const engine *engine)
{
    const size_t share = system->arrays.room / (size_t)engine->laws.thread_limit + 1;
    return smaller(ROW_BYTES / system->width, larger(share, BODIES_WORTH_A_THREAD));
}

static lane_times *times_of(const worker *self)
{
    return self->step.stepper;
}

static bool is_past_barrier(const work_queue *queue, double t)
{
    return t * queue->direction >= queue->barrier * queue->direction;
}

/* ---- Bodies in ---- */

static void set_time(const kdk_system *system, size_t body, double time)
{
    clocks_of(system)[body] = clock_from(time, clocks_of(system)[body].dt);
}

static void catch_up(kdk_system *step_starts, const kdk_system *system, size_t body)
{
    if (clocks_of(step_starts)[body].time != clocks_of(system)[body].time ||
        statuses_of(step_starts)[body] != statuses_of(system)[body])
        kdki_copy_body(&step_starts->arrays, body, &system->arrays, body, 0);
}

/* Gives where a body has to go, or NaN if it needs no lane. */
static double target_of(const work_queue *queue, kdk_system *system, size_t body)
{
    kdk_system *step_starts = queue->step_starts;
    const double now = clocks_of(system)[body].time, t = queue->stretch->target;
    const bool has_stepped = step_starts && clocks_of(step_starts)[body].time != now; /* and so is finite */
    destination next = {now, false};
    if (can_step(system, body)) {
        next = destination_of(system, body, now, t);
        if (!kdk_body_doubt(statuses_of(system)[body]))
            statuses_of(system)[body] = next.waits ? KDK_BODY_WAITING : KDK_BODY_OK;
    }
    if (next.target != now && is_past_barrier(queue, now)) return NAN;
    if (next.target != now && (has_stepped || kdki_body_status(system, body) != KDK_BODY_NONFINITE))
        return next.target;
    if (next.target != now) set_time(system, body, next.target);
    if (step_starts) catch_up(step_starts, system, body);
    return NAN;
}

/* Lists the bodies of the next batch that has any, but for those whose last step holds the target already, or
 * whose next will if they are to stop short. They come at random, so this takes no branch on them. */
static bool claim_batch(worker *self, work_queue *queue)
{
    const kdk_system *system = self->tile->system, *step_starts = queue->step_starts;
    if (atomic_load_explicit(&queue->next, memory_order_relaxed) >= system->count) return false;
    const body_clock *ahead = clocks_of(system), *behind = step_starts ? clocks_of(step_starts) : ahead;
    const size_t batch = larger(smaller(system->count / (16 * (size_t)queue->threads), LARGEST_BATCH), 1);
    const double t = queue->stretch->target;
    const term *pair = self->tile->laws->sources.term;
    const bool stops_short = step_starts && queue->stretch->kind == STEP_TOWARD;
    const void *next = array_row(kdki_find_array(&system->arrays, kdki_control.name), NEXT_DT);
    size_t listed = 0;
    while (!listed && atomic_load_explicit(&queue->next, memory_order_relaxed) < system->count) {
        const size_t first = atomic_fetch_add(&queue->next, batch);
        for (size_t body = first, end = smaller(first + batch, system->count); body < end; body++) {
            self->batch[listed] = body;
            const bool is_near =
                stops_short && fabs(t - ahead[body].time) <= fabs(value_at(next, body, system->width));
            const bool is_held = step_holds(behind[body].time, ahead[body].time, t);
            const bool is_ours = is_source(system, pair, body) == queue->takes_sources;
            listed += !(is_near | is_held) & is_ours;
        }
    }
    self->next = 0;
    self->end = listed;
    return listed > 0;
}

/* The sources reach the barrier by their own steps, of which it is the end of one. Other bodies land on it.
 */
static void set_limits(const worker *self, const work_queue *queue, size_t lane, void *const *control)
{
    tile *tile = self->tile;
    const lane_times *times = times_of(self);
    const size_t body = tile->owners[lane].body;
    const double direction = times->goal[lane] > times->now[lane] ? 1 : -1;
    const int kind = queue->stretch->kind;
    times->limit[lane] = kind == FINISH_AT    ? times->goal[lane]
                         : queue->step_starts ? end_of(tile->system, body)
                                              : direction * INFINITY;
    if (is_past_barrier(queue, times->goal[lane])) times->goal[lane] = queue->barrier;
    if (is_past_barrier(queue, times->limit[lane]) && (!queue->takes_sources || queue->sources_land))
        times->limit[lane] = queue->barrier;
    kdki_set_direction(tile->system, control, lane, body, direction);
}

bool kdki_fill_lanes(worker *self, work_queue *queue, bool claims)
{
    tile *tile = self->tile;
    kdk_system *system = tile->system;
    lane_times *times = times_of(self);
    const size_t first = tile->count;
    if (self->capacity - first < self->capacity / REFILL_FRACTION) return false;
    size_t lane = first;
    while (lane < self->capacity && (self->next < self->end || (claims && claim_batch(self, queue)))) {
        const size_t body = self->batch[self->next++];
        const double target = target_of(queue, system, body);
        if (isnan(target)) continue;
        tile->owners[lane].body = body;
        times->now[lane] = clocks_of(system)[body].time;
        times->goal[lane++] = target;
    }
    if (lane == first) return false;
    kdki_tile_add(tile, lane - first);
    void *const *control = kdki_carried(tile, kdki_control.name);
    double taken = 0;
    for (lane = first; lane < tile->count; lane++) {
        set_limits(self, queue, lane, control);
        taken += (*times->steps)[lane];
    }
    tile->body_steps -= taken;
    const double t = queue->stretch->target;
    const bool ends_at_barrier = is_past_barrier(queue, t) && t != queue->barrier;
    times->arriving = queue->stretch->kind == FINISH_AT || ends_at_barrier ? 0 : ARRIVING;
    return true;
}

static bool fill(worker *self, work_queue *queue)
{
    return kdki_fill_lanes(self, queue, true);
}

/* ---- Bodies out ---- */

/* Writes those lanes' bodies, with their times and statuses, into the system or its copy. */
static void put_lanes(const worker *self, const size_t *lanes, size_t count, const kdk_system *to)
{
    tile *tile = self->tile;
    kdki_tile_put(tile, lanes, count, to);
    /* Copies, since a store to a status could change anything. */
    const lane_owner *owners = tile->owners;
    const double *now = times_of(self)->now;
    const uint8_t *own = statuses_of(tile->system);
    uint8_t *statuses = statuses_of(to);
    body_clock *clocks = clocks_of(to);
    const bool may_stop = stop_times_of(to);
    for (size_t i = 0; i < count; i++) {
        const size_t body = owners[lanes[i]].body;
        clocks[body] = clock_from(now[lanes[i]], clocks[body].dt);
        statuses[body] = own[body];
        if (may_stop && is_stopped(to, body)) stop_times_of(to)[body] = now[lanes[i]];
    }
}

/* A lane that has passed its goal keeps the interpolant to it. Any other is where the copy should be,
 * too. */
static void keep_interpolants(worker *self, size_t count, kdk_system *step_starts)
{
    const lane_times *times = times_of(self);
    size_t covering = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t lane = self->lanes[i];
        const double behind = clocks_of(step_starts)[self->tile->owners[lane].body].time;
        if (step_holds(behind, times->now[lane], times->goal[lane]))
            self->more_lanes[covering++] = lane;
        else
            put_lanes(self, &lane, 1, step_starts);
    }
    if (covering == 0) return;
    const interpolant *path = self->step.interpolate(&self->step);
    body_array kept = *kdki_find_array(&self->tile->system->arrays, kdki_interpolants.name);
    kept.rows--;
    kdki_tile_scatter(self->tile, self->more_lanes, covering, path->terms, &kept);
    kept.data = array_row(&kept, kept.rows);
    kept.rows = 1;
    kdki_tile_scatter(self->tile, self->more_lanes, covering, (void *[]){(void *)path->dt}, &kept);
}

/* Takes the first `count` of the worker's list of lanes. */
static void retire(worker *self, size_t count)
{
    tile *tile = self->tile;
    put_lanes(self, self->lanes, count, tile->system);
    double taken = 0;
    for (size_t i = 0; i < count; i++) taken += (*times_of(self)->steps)[self->lanes[i]];
    tile->body_steps += taken;
    kdki_tile_drop(tile, self->lanes, count);
}

/* A body whose next step may pass its goal is copied to step_starts, and goes on. */
static bool release(worker *self, const work_queue *queue)
{
    if (!self->step.has_outcome) return must_begin_again(self);
    const size_t count = apply_outcomes(self), width = self->tile->system->width;
    size_t leaving = 0, arriving = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t lane = self->lanes[i];
        if (queue->stretch->kind == STEP_PAST && value_at(self->step.outcome, lane, width) == ARRIVING)
            self->more_lanes[arriving++] = lane;
        else
            self->lanes[leaving++] = lane;
    }
    if (self->step.needs & OWES_LANES)
        self->engine->events->flush_for(self->events, self->tile->count - leaving);
    clear_outcomes(self);
    if (leaving == self->tile->count) flush_events(self);
    if (queue->step_starts) {
        put_lanes(self, self->more_lanes, arriving, queue->step_starts);
        if (queue->stretch->kind == STEP_PAST)
            keep_interpolants(self, leaving, queue->step_starts);
        else
            put_lanes(self, self->lanes, leaving, queue->step_starts);
    }
    retire(self, leaving);
    return must_begin_again(self);
}

static void put_back(worker *self, const work_queue *queue)
{
    const size_t count = self->tile->count;
    apply_outcomes(self);
    clear_outcomes(self);
    flush_events(self);
    for (size_t lane = 0; lane < count; lane++) self->lanes[lane] = lane;
    if (queue->step_starts) put_lanes(self, self->lanes, count, queue->step_starts);
    retire(self, count);
}

const schedule kdki_adaptive_schedule = {tile_size, fill, release, put_back, 0};
