#include "core/events/actions.h"
#include "core/events/roots.h"
#include "core/events/screen.h"
#include "core/events/shift.h"
#include "core/steppers/controller.h"

#include <stdlib.h>

/* Searches are worth their overhead for about this many steps. */
enum { BATCH = 512 / sizeof(kdk_scalar) };
/* Events that are recorded have flags of their own, so that looking for them changes no other's search. */
enum { RECORD_FLAGS = 8, ACTING_FLAGS = 23, ALL_RECORD_FLAGS = (1 << RECORD_FLAGS) - 1 };
enum { MOST_JUMPS = 1 << 16, HOPS_IN_FIXED_STEP = 64 };

struct event_search {
    interval *step;
    bound_event *events, about_star;
    size_t count, acting_count;
    bool lacks_memory;
    screen screen;

    root_search roots;
    event_shift *shift; /* NULL unless there are derivatives that an event could shift */
    size_t queued, *flagged;
    void *flags;
    axes last_jump; /* for one vector: where each axis last met a wall, or −1 */
};

#define FOR_EVENTS(event)                                                                                    \
    for (const bound_event *event = self->events; (event) < self->events + self->count; (event)++)

/* ---- Setting up ---- */

static void lay_out(event_search *self, tile *tile, interval *step)
{
    self->step = step;
    self->roots.watched = tile;
    lay_out_screen(&self->screen, tile, step);
}

void add_event(event_search *self, bound_event event)
{
    bound_event *grown = realloc(self->events, (self->count + 1) * sizeof event);
    self->lacks_memory |= !grown;
    if (!grown) return;
    const tile *tile = self->roots.watched;
    const int dimension = tile->system->dimension;
    if (event.zero.variable >= 2 * dimension && !has_own_rate(tile->laws)) event.zero.variable -= dimension;
    for (size_t k = 0; k < KDK_MAX_PARAMETERS; k++) event.parameters[k] = KDK_C(event.zero.parameters[k]);
    /* The ends of a step bound a turn only if it is fairly short, and has no kink. */
    const method *method = kdki_method_of(tile->system);
    const bool is_long = (event.adapts = method->info.adaptive)
                             ? family_of(method) != EMBEDDED || kdki_step_tolerance(tile->system) > 1e-5
                             : family_of(method) == WISDOM_HOLMAN;
    if (family_of(method) == TAYLOR && !(self->step->needs & MOVES_BODIES) && !has_frame(&event))
        event.records[0] = event.least, event.records[1] = event.most;
    if (is_long || self->step->needs & MOVES_BODIES) event.least = event.most = NULL;
    if (event.action == RECORD && !event.writes_no_lane) self->step->needs |= OWES_LANES;
    event.follows_run |= event.is_boundary;
    event.flag = event.action == RECORD ? 1U << (self->count - self->acting_count) % RECORD_FLAGS
                                        : 1U << (RECORD_FLAGS + self->acting_count++ % ACTING_FLAGS);
    self->events = grown;
    self->events[self->count++] = event;
}

step_end in_frame(event_search *self, const bound_event *event, step_end state, kdk_operand time)
{
    tile *tile = self->roots.watched;
    return to_frame(tile, event, state, time, all_lanes(tile), self->screen.framed);
}

const tangent_set *crossing_derivatives(event_search *self, const event_point *point,
                                        const kdk_real *source_a)
{
    if (self->shift && source_a) return pass_source(self->shift, &self->roots.path, point, source_a);
    return self->shift ? cross_section(self->shift, &self->roots.path, point) : NULL;
}

static bool is_wall(const bound_event *event)
{
    return event->action == BOUNCE || event->action == WRAP;
}

/* A fixed step wraps bodies at its end, which takes no search unless something else follows the path. */
static void drop_needless_wraps(event_search *self)
{
    FOR_EVENTS(event)
    if (!is_wall(event) || kdki_method_of(self->roots.watched->system)->info.adaptive) return;
    size_t kept = 0;
    FOR_EVENTS(event) if (event->action != WRAP) self->events[kept++] = *event;
    self->count = kept;
}

static void lay_out_queue(tile *queue, void *context)
{
    event_search *self = context;
    lay_out_dense_output(&self->roots.path, queue);
    take_frame_rows(queue, &self->roots.framed);
    kdki_take_rows(queue, self->roots.values, queue->system->dimension);
    self->roots.time = kdki_take_double_row(queue);
    kdki_take_rows(queue, &self->flags, 1);
    kdki_take_rows(queue, self->last_jump, queue->system->dimension);
}

static bool equip(event_search *self, size_t capacity)
{
    const tile *watched = self->roots.watched;
    const kdk_system *system = watched->system;
    drop_needless_wraps(self);
    if (self->lacks_memory || self->count == 0) return !self->lacks_memory;
    self->step->needs |= READS_PATH;
    self->about_star.about_source = watched->view.skips_star;
    self->about_star.axes = members_in(system) ? member_axes(system) : 0;
    const double error = kdki_method_of(system)->info.adaptive ? kdki_step_tolerance(system) : 0;
    self->screen.circular = KDK_C(fmax(error, 256 * LANE_EPSILON));
    self->flagged = kdki_array_create(capacity, sizeof *self->flagged);
    capacity = watched->laws->is_for_device ? 1 : smaller(capacity, 4 * BATCH) + BATCH;
    self->roots.lanes = kdki_array_create(capacity, sizeof *self->roots.lanes);
    self->roots.path.tile = kdki_tile_create_aside(watched, capacity, lay_out_queue, self);
    if (has_tangents(watched) && watched->tangents->derivatives &&
        (self->acting_count || system->settings.has_event[SECTION]) &&
        (!(self->shift = (event_shift *)calloc(1, sizeof *self->shift)) ||
         !(self->shift->tile = kdki_tile_create_aside(watched, KDK_LANES, lay_out_shift, self->shift))))
        return false;
    return self->flagged && self->roots.lanes && self->roots.path.tile;
}

static void release(event_search *self)
{
    if (self->shift) kdki_tile_destroy(self->shift->tile);
    free(self->shift);
    free(self->events);
    kdki_array_destroy(self->flagged);
    kdki_array_destroy(self->roots.lanes);
    kdki_tile_destroy(self->roots.path.tile);
}

/* ---- One vector of queued steps ---- */

KDK_INLINE kdk_mask has_flag(const event_search *self, const bound_event *event, size_t i)
{
    return ((kdk_bits)kdk_load(self->flags, i) & event->flag) != 0;
}

/* An adaptive step that lifts a body off a wall has a kink, before which its interpolant dips behind the
 * wall. */
KDK_INLINE kdk_mask starts_at_rest(const event_search *self, const bound_event *wall, size_t i)
{
    const dense_output *path = &self->roots.path;
    const int axis = wall->zero.variable;
    return (kdk_load(path->start[axis], i) == level_of(&wall->zero)) &
           (kdk_load(path->start[path->axes + axis], i) == 0) &
           (kdk_load(path->stages.k[0][path->stages.slopes - path->axes + axis], i) == 0);
}

/* Gives the fraction of the first event that acts, and its place in the list. A wall is searched for from the
 * last on its own axis, so that each axis has the bits of its run in one dimension. */
static kdk_real find_first_action(const event_search *self, size_t i, kdk_mask open, kdk_mask has_jumped,
                                  kdk_real from, kdk_real *which)
{
    kdk_real first = kdk_splat(NOWHERE);
    FOR_EVENTS(event)
    {
        if (event->action == RECORD) continue;
        const kdk_real last = is_wall(event) ? kdk_load(self->last_jump[event->zero.variable], 0) : from;
        kdk_mask is_changed = has_jumped;
        if (is_wall(event)) is_changed = last >= 0;
        kdk_mask wanted = open & (has_flag(self, event, i) | is_changed);
#ifndef KDK_RECORDS
        for (int lane = 0; event->spared && lane < KDK_LANES; lane++)
            if (self->roots.path.tile->owners[i + (size_t)lane].body + 1 == event->spared) wanted[lane] = 0;
#endif
        if (event->action == BOUNCE && self->step->stages && self->roots.path.has_pair)
            wanted &= ~starts_at_rest(self, event, i);
        IF_ANY(wanted)
        {
            const kdk_real root = find_roots(&self->roots, event, i, wanted, kdk_max(last, kdk_splat(0)),
                                             kdk_min(first, kdk_splat(1)));
            *which = kdk_select(root < first, kdk_splat(KDK_C(event - self->events)), *which);
            first = kdk_min(first, root);
        }
    }
    return kdk_max(first, from);
}

static void record_breaks(const event_search *self, size_t i, kdk_mask where, kdk_real fraction)
{
    if (!self->step->jumped) return;
    FOR_EVENTS(event) if (event->records_breaks) record_at(&self->roots, event, i, where, fraction, false);
}

static void end_step_at(event_search *self, const event_point *point, size_t i, kdk_real fraction)
{
    const dense_output *path = &self->roots.path;
    interval *step = self->step;
    read_dense_output(path, i, fraction, 0, path->variables);
    for (int k = 0; k < path->variables; k++)
        store_if(point->where, path->end[k], i, kdk_load(path->state[k], 0));
    if (!step->to.per_body) {
        const kdk_wide time = kdk_operand_wide(step->to, 0, false);
        FOR_LANES(at, point->tile->count) store_wide((double *)step->to.values, at, time);
        step->to.per_body = true;
    }
    put_wide(point, point->where, (double *)step->to.values, point->time);
    if (can_end_early(step)) put(point, point->where, (void *)step->dt.values, fraction * point->dt);
}

/* A column gets the very value, so that a body that is set going again starts on the surface. */
static void stop(event_search *self, const bound_event *event, const event_point *point, size_t i,
                 kdk_mask where)
{
    if (event->zero.kind == COLUMN_EVENT && !has_frame(event))
        store_if(where, self->roots.path.end[event->zero.variable], i, kdk_splat(level_of(&event->zero)));
    put(point, where, self->step->outcome, kdk_splat(KDK_C(event->status)));
    if (event->hit) put(point, where, *event->hit, kdk_splat(KDK_C(event->source + event->former_sources)));
    self->step->has_outcome = true;
}

/* Finds how the events shift, and gives the lanes in which they do. A fixed step wraps a body at its end. */
static kdk_mask shift_events(event_search *self, event_point point, size_t i, kdk_real fraction,
                             kdk_real which)
{
    const dense_output *path = &self->roots.path;
    FOR_EVENTS(event)
    if (event->action == WRAP && !can_end_early(self->step))
        point.where &= which != KDK_C(event - self->events);
    read_dense_output(path, i, fraction, 0, path->variables);
    reach_event(self->shift, path, &point);
    FOR_EVENTS(event)
    {
        if (event->action == RECORD) continue;
        const kdk_mask met = point.where & (which == KDK_C(event - self->events));
        IF_ANY(met)
        {
            const step_end seen = state_at(&self->roots, event, i, fraction, 0, path->variables);
            find_shifts(self->shift, event, &seen, met);
            if (event->action == BOUNCE)
                store_if(met, self->shift->kept[event->zero.variable], 0,
                         kdk_splat(KDK_C(-path->tile->system->settings.restitution)));
        }
    }
    return point.where;
}

/* Gives the lanes whose step ends here. */
static kdk_mask act(event_search *self, size_t i, kdk_mask where, kdk_real fraction, kdk_real which)
{
    const dense_output *path = &self->roots.path;
    interval *step = self->step;
    kdk_mask stops = {0};
    FOR_EVENTS(event) if (event->action == STOP) stops |= where & (which == KDK_C(event - self->events));
    const kdk_mask ends = can_end_early(step) ? where : stops;
    event_point point = point_in(&self->roots, i, ends, fraction);
    kdk_mask shifted = {0};
    if (self->shift)
        shifted = shift_events(self, point_in(&self->roots, i, where, fraction), i, fraction, which);
    record_breaks(self, i, where, fraction);
    IF_ANY(ends) end_step_at(self, &point, i, fraction);

    point.where = where;
    const kdk_real left = kdk_select(ends, kdk_splat(0), 1 - fraction);
    const kdk_real shortest_hop =
        can_end_early(step)
            ? KDK_BY_WIDTH(0x1p-12F, 0x1p-24) + kdk_abs(kdk_narrow(point.time * 0x1p-44) / point.dt)
            : kdk_splat(KDK_C(1) / HOPS_IN_FIXED_STEP);
    FOR_EVENTS(event)
    {
        if (event->action == RECORD) continue;
        const kdk_mask met = where & (which == KDK_C(event - self->events));
        IF_ANY(met)
        {
            if (event->action == STOP) stop(self, event, &point, i, met);
            if (event->action == BOUNCE) bounce(path, event, i, met, fraction, left, shortest_hop);
            if (event->action == WRAP) wrap(path, event, i, met, fraction, left);
            if (is_wall(event)) {
                store_if(met, self->last_jump[event->zero.variable], 0, fraction);
                put(&point, met, step->jumped, kdk_splat(1));
                step->has_jumped = true;
            }
        }
    }
    record_breaks(self, i, where & ~stops, fraction);
    if (self->shift) {
        point.where = shifted;
        read_dense_output(path, i, fraction, 0, path->variables);
        leave_event(self->shift, path, &point, stops, load_wide(path->to, i), can_end_early(step));
    }
    return ends;
}

/* Whatever wraps a body at the end of a fixed step does so whether or not it was searched. */
static void write_back(const event_search *self, size_t i, kdk_mask acted, kdk_mask ended)
{
    const dense_output *path = &self->roots.path;
    const event_point point = point_in(&self->roots, i, acted, kdk_splat(1));
    tile *tile = point.tile;
    for (int axis = 0; axis < path->axes; axis++) {
        kdk_mask changed = ended;
        FOR_EVENTS(event)
        if (event->action == BOUNCE && event->zero.variable == axis)
            changed |= kdk_load(self->last_jump[axis], 0) >= 0;
        for (int k = axis; k < 2 * path->axes; k += path->axes) {
            put(&point, changed, tile->rows[k], kdk_load(path->end[k], i));
            if (*tile->x_low) put(&point, changed, tile->x_low[k], kdk_splat(0));
        }
    }
    tile->nan_free = 0;
}

/* Each round goes as far as the next event that acts, and records what lies before it. */
static void search_vector(event_search *self, size_t i)
{
    const kdk_mask queued = lanes_below(self->roots.path.tile->count, i);
    kdk_mask open = queued, acted = {0}, ended = {0};
    kdk_real from = kdk_splat(0);
    for (int axis = 0; axis < self->roots.path.axes; axis++)
        kdk_store(self->last_jump[axis], 0, kdk_splat(-1));
    if (self->shift) load_shift(self->shift, &self->roots, i);
    REPEAT_WHILE(MOST_JUMPS, open)
    {
        kdk_real which = kdk_splat(-1);
        const kdk_real until = find_first_action(self, i, open, acted, from, &which);
        FOR_EVENTS(event)
        {
            if (event->action != RECORD) continue;
            kdk_mask wanted = open & (has_flag(self, event, i) | acted);
            if (event->least || event->most) {
                IF_ANY(wanted)
                wanted = record_single_turns(&self->roots, event, i, wanted, kdk_min(until, kdk_splat(1)));
                if (!event->adapts) continue;
            }
            IF_ANY(wanted) find_roots(&self->roots, event, i, wanted, from, kdk_min(until, kdk_splat(1)));
        }
        open &= until <= 1;
        acted |= open;
        from = kdk_min(until, kdk_splat(1));
        if (self->acting_count) IF_ANY(open) ended |= act(self, i, open, from, which);
        open &= ~ended;
    }
    warn_where(self->roots.watched, open, CROWDED_STEP);
    FOR_EVENTS(event)
    if (event->action == BOUNCE)
        store_if(open, self->roots.path.end[event->zero.variable], i, kdk_splat(NAN));
    if (self->acting_count) IF_ANY(acted) write_back(self, i, acted, ended);
}

static void flush(event_search *self)
{
    if (self->queued == 0) return;
    tile *queue = self->roots.path.tile;
    kdki_tile_borrow(queue, self->roots.watched, self->queued);
    self->queued = 0;
    fit_dense_output(&self->roots.path, &self->about_star, self->step->stages);
    FOR_LANES(i, queue->count) search_vector(self, i);
}

static void flush_for(event_search *self, size_t staying)
{
    const kdk_scalar *outcomes = self->step->outcome;
    bool is_due = false;
    for (const size_t *lane = self->roots.lanes; lane < self->roots.lanes + self->queued; lane++)
        is_due |= (*lane >= staying) | (outcomes[*lane] != 0);
    if (is_due) flush(self);
}

/* ---- The queue ---- */

/* The places in the queue from `first` on, and the lanes that they are for. */
typedef struct {
    const size_t *lanes;
    size_t first, count;
} arrivals;

KDK_INLINE void gather(void *to, arrivals new_steps, kdk_operand from, size_t size)
{
#ifdef KDK_RECORDS
    if (size == sizeof(double))
        store_wide(to, 0, kdk_operand_wide(from, 0, true));
    else
        kdk_store(to, 0, kdk_operand_lanes(from, 0, true));
#else
    for (size_t k = 0; k < new_steps.count; k++)
        copy_item(to, new_steps.first + k, from.values, from.per_body ? new_steps.lanes[k] : 0, size);
#endif
}

/* Copies the steps of some lanes to the end of the queue. */
static void queue_steps(event_search *self, const size_t *lanes, size_t count)
{
    const dense_output *path = &self->roots.path;
    const interval *step = self->step;
    const tile *watched = self->roots.watched;
    const arrivals steps = {lanes, self->queued, count};
    const size_t size = sizeof(kdk_scalar);
    self->queued += count;
    const int axes = path->axes, parts = path->variables > 2 * axes ? 3 : 2;
    void *const *const starts[] = {step->start.x, step->start.v, step->start.rate};
    void *const *const ends[] = {step->end.x, step->end.v, step->end.rate};
    for (int part = 0, k = 0; part < parts; part++)
        for (int axis = 0; axis < axes; axis++, k++) {
            gather(path->start[k], steps, (kdk_operand){starts[part][axis], true}, size);
            gather(path->end[k], steps, (kdk_operand){ends[part][axis], true}, size);
        }
    const interpolant *series = step->series;
    for (int k = 0, count = series ? series->series_order * interpolated_variables(series) : 0; k < count;
         k++)
        gather(path->terms[k], steps, (kdk_operand){series->terms[k], true}, size);
    if (series) gather(path->unit, steps, (kdk_operand){series->dt, true}, size);
    const stage_set *stages = series ? NULL : step->stages;
    for (int stage = 0; stages && stage < stages->pair->stages; stage++)
        for (int k = 0; k < stages->slopes; k++)
            gather(path->stages.k[stage][k], steps, (kdk_operand){stages->k[stage][k], true}, size);
    gather(path->dt, steps, step->dt, size);
    gather(path->from, steps, step->from, sizeof(double));
    gather(path->to, steps, step->to, sizeof(double));
    gather(self->flags, steps, (kdk_operand){self->screen.flags, true}, size);
    if (watched->view.pieces)
        gather(path->tile->view.pieces, steps, (kdk_operand){watched->view.pieces, true}, sizeof(double));
}

#ifdef KDK_RECORDS
/* A thread is a queue of its own. */
static void queue_flagged(event_search *self, bool acts)
{
    IF_ANY((kdk_bits)kdk_load(self->screen.flags, 0) != 0)
    {
        queue_steps(self, NULL, 1);
        flush(self);
    }
}
#else
static bool is_in_last_vector(const event_search *self, size_t body)
{
    for (size_t place = self->queued - self->queued % KDK_LANES; place < self->queued; place++)
        if (self->roots.path.tile->owners[place].body == body) return true;
    return false;
}

static void queue_flagged(event_search *self, bool acts)
{
    const tile *watched = self->roots.watched;
    size_t *lanes = self->flagged, count = 0;
    const size_t listed = watched->laws->kernels->list_nonzero(watched->count, self->screen.flags, lanes);
    for (size_t k = 0; k < listed; k++)
        if (!watched->frozen.count || !is_stopped(watched->system, body_at(watched, lanes[k])))
            lanes[count++] = lanes[k];
    for (size_t k = 0; k < smaller(count, KDK_LANES - self->queued % KDK_LANES); k++)
        if (is_in_last_vector(self, body_at(watched, lanes[k]))) flush(self);
    for (size_t part; count; lanes += part, count -= part) {
        if (self->queued == 5 * BATCH) flush(self);
        part = smaller(count, 5 * BATCH - self->queued);
        for (size_t k = 0; k < part; k++) {
            self->roots.path.tile->owners[self->queued + k].body = body_at(watched, lanes[k]);
            self->roots.lanes[self->queued + k] = lanes[k];
        }
        queue_steps(self, lanes, part);
    }
    watched->laws->kernels->fill(watched->count, self->screen.flags, 0);
    if (acts || self->queued >= BATCH) flush(self);
}
#endif

/* ---- Every step ---- */

static void stop_those_outside(event_search *self, const bound_event *event)
{
    const tile *tile = self->roots.watched;
    const step_end state = in_frame(self, event, self->step->end, self->step->to);
    const kdk_scalar outward = KDK_C(event->zero.direction);
    const int dimension = axes_of(event, tile->system->dimension);
    if (event->zero.kind == RADIUS_EVENT && dimension == 3) { /* seldom is any */
        const kdk_scalar level = level_of(&event->zero);
        kdk_mask any = {0};
        FOR_LANES(i, tile->count) any |= outward * (dot_rows(state.x, state.x, 3, i) - level) > 0;
        if (!kdk_any(any)) return;
    }
    FOR_LANES(i, tile->count) {
        const kdk_mask is_outside = outward * function_of(&event->zero, &state, dimension, i) > 0;
        if (!kdk_any(is_outside)) continue;
        const kdk_mask stopped =
            set_outcome(tile, self->step, i, is_outside, kdk_splat(KDK_C(event->status)));
        if (event->hit)
            store_if(stopped, *event->hit, i, kdk_splat(KDK_C(event->source + event->former_sources)));
    }
}

static bool is_far(const event_search *self, const bound_event *event)
{
    return event->is_far && event->is_far(event->context, event->source, self->step);
}

static void look(event_search *self)
{
    if (self->count == 0) return;
    if (self->step->is_instant) {
        FOR_EVENTS(event)
        if (event->action == STOP && event->is_boundary && !is_far(self, event))
            stop_those_outside(self, event);
        return;
    }
#ifdef KDK_RECORDS
    kdk_store(self->screen.flags, 0, kdk_splat(0));
#endif
    unsigned raised = 0, all = 0;
    FOR_EVENTS(event)
    {
        all |= event->flag;
        if (!is_far(self, event) && screen_event(&self->screen, event)) raised |= event->flag;
    }
    FOR_ORBITS(first, &self->roots.path)
    {
        self->about_star.member = first / self->roots.path.orbit_axes;
        if (screen_long_steps(&self->screen, &self->about_star, all)) raised = all;
    }
    if (raised) queue_flagged(self, raised > ALL_RECORD_FLAGS || self->shift);
}

const event_kernels VARIANT(kdki_event_kernels) = {
    sizeof(event_search), lay_out, equip, release, look, flush, flush_for};
