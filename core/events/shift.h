/* A changed orbit meets an event at another time. This finds that shift, and what it does to the tangents
 * (Hiskens & Pai 2000, IEEE Trans. Circuits Syst. I 47, 204). It works on one vector of queued steps, on a
 * tile of its own. */
#pragma once

#include "core/events/roots.h"
#include "core/steppers/variational.h"

enum { MOST_IN_FRAME = 7 }; /* an event's function, and x and v in a turning frame */

typedef struct event_shift {
    tile *tile;
    variational equations;
    /* At the start of the step, or after the last wall. */
    void *anchor[MAX_VARIABLES];
    double *since;
    tangent_set anchored;
    /* At the event. Each tangent's last row has the shift. */
    tangent_set carried;
    void *slopes[MAX_VARIABLES], *kept[KDK_MAX_DIMENSION]; /* the second: what a bounce multiplies v by */
    jacobian_rows of_events[USER_EVENTS];
    kdk_scalar parameters[USER_EVENTS][KDK_MAX_PARAMETERS];
    void *one, *rate[KDK_MAX_DIMENSION], *found[MOST_IN_FRAME];
} event_shift;

static void lay_out_shift(tile *tile, void *context)
{
    event_shift *self = context;
    const int axes = tile->system->dimension, count = tile->tangents->derivatives;
    lay_out_variational(&self->equations, tile, count);
    kdki_take_rows(tile, self->anchor, 2 * axes);
    self->since = kdki_take_double_row(tile);
    kdki_take_tangents(tile, &self->anchored, count);
    kdki_take_tangents(tile, &self->carried, count);
    kdki_take_rows(tile, self->slopes, 2 * axes);
    kdki_take_rows(tile, self->kept, axes);
    kdki_take_rows(tile, self->rate, axes);
    kdki_take_rows(tile, self->found, MOST_IN_FRAME);
    kdki_take_rows(tile, &self->one, 1);
    for (int which = 0; which < USER_EVENTS; which++) {
        self->of_events[which] = kdki_take_jacobian(tile, &tile->laws->jacobians->events[which]);
        for (size_t k = 0; k < KDK_MAX_PARAMETERS; k++)
            self->parameters[which][k] = KDK_C(tile->system->settings.events[which].parameters[k]);
    }
}

#define FOR_TANGENTS(c, k)                                                                                   \
    for (int c = 0; (c) < self->carried.count; (c)++)                                                        \
        for (int k = 0; (k) < self->equations.orbit.variables; (k)++)

static void load_shift(event_shift *self, const root_search *roots, size_t i)
{
    const dense_output *path = &roots->path;
    const size_t count = smaller(path->tile->count - i, KDK_LANES);
    const event_point all = point_in(roots, i, lanes_below(path->tile->count, i), kdk_splat(0));
    memcpy(self->tile->owners, all.owners, count * sizeof *all.owners);
    kdki_tile_borrow(self->tile, roots->watched, count);
    if (path->tile->view.pieces)
        store_wide(self->tile->view.pieces, 0, load_wide(path->tile->view.pieces, i));
    for (int k = 0; k < 2 * path->axes; k++) kdk_store(self->anchor[k], 0, kdk_load(path->start[k], i));
    store_wide(self->since, 0, load_wide(path->from, i));
    kdk_store(self->one, 0, kdk_splat(1));
    FOR_TANGENTS(c, k)
    kdk_store(self->anchored.at[c][k], 0, fetch(&all, roots->watched->tangents->held->at[c][k]));
}

static void carry_to(event_shift *self, kdk_mask where, kdk_wide time)
{
    variational *equations = &self->equations;
    for (int k = 0; k < 2 * equations->orbit.axes; k++)
        kdk_store(equations->state[k], 0, kdk_load(self->anchor[k], 0));
    store_wide(equations->now, 0, load_wide(self->since, 0));
    kdk_store(equations->left, 0,
              kdk_select(where, kdk_narrow(time - load_wide(self->since, 0)), kdk_splat(0)));
    kdk_store(equations->longest, 0, kdk_splat(0));
    kdki_copy_tangents(self->tile, &self->carried, &self->anchored);
    carry_tangents(equations, self->tile, &self->carried, NULL);
}

/* Takes the state that was last read from the path, and finds its slopes. */
static void take_state(event_shift *self, const dense_output *path, kdk_wide time)
{
    const variational *equations = &self->equations;
    for (int k = 0; k < 2 * path->axes; k++) kdk_store(equations->state[k], 0, kdk_load(path->state[k], 0));
    store_wide((double *)self->tile->time.values, 0, time);
    if (self->tile->time_rests) store_wide(self->tile->time_rests, 0, kdk_splat_wide(0));
    find_slopes(&equations->orbit, self->tile, 0, equations->state, equations->state + path->axes);
}

KDK_INLINE kdk_real slope_at_event(const event_shift *self, int variable)
{
    const stage_set *orbit = &self->equations.orbit;
    const int slope = variable + orbit->slopes - orbit->variables;
    return kdk_load(slope < 0 ? self->equations.state[orbit->axes + variable] : orbit->k[0][slope], 0);
}

/* Takes the tangents to the point, at which the path has just been read. */
static void reach_event(event_shift *self, const dense_output *path, const event_point *point)
{
    carry_to(self, point->where, point->time);
    take_state(self, path, point->time);
    kdki_linearize_rule(self->tile, self->equations.jacobians[0], self->equations.state + path->axes);
    for (int k = 0; k < self->equations.orbit.variables; k++)
        kdk_store(self->slopes[k], 0, slope_at_event(self, k));
    for (int axis = 0; axis < path->axes; axis++) kdk_store(self->kept[axis], 0, kdk_splat(1));
    for (int c = 0; c < self->carried.count; c++)
        kdk_store(self->carried.at[c][self->equations.orbit.variables], 0, kdk_splat(0));
}

static void linearize_event(event_shift *self, int which)
{
    tile *tile = self->tile;
    const jacobian *matrix = &tile->laws->jacobians->events[which];
    const int axes = tile->system->dimension;
    kdk_operand lanes[KDK_MAX_PARAMETERS + 1], exact[KDK_MAX_PARAMETERS + 1];
    for (size_t k = 0; k < KDK_MAX_PARAMETERS; k++) {
        lanes[k] = (kdk_operand){&self->parameters[which][k], false};
        exact[k] = (kdk_operand){&tile->system->settings.events[which].parameters[k], false};
    }
    lanes[KDK_MAX_PARAMETERS] = exact[KDK_MAX_PARAMETERS] = kdki_pattern_speed(tile);
    for (const jacobian_part *part = matrix->parts; part < matrix->parts + matrix->part_count; part++) {
        void *out[KDK_MAX_DIMENSION];
        kdk_tile call = {.count = tile->count};
        call.dimension = kdki_part_rows(tile, part, self->of_events[which], out);
        call.x = self->equations.state;
        call.v = part->reads_rate ? self->slopes : self->equations.state + axes;
        call.out = out;
        call.add = part->adds;
        call.parameters = lanes;
        call.exact_parameters = exact;
        call.time = tile->time;
        call.any_per_body = true;
        call.context = part->law.context;
        tile->laws->kernels->interpreter->evaluate(&call);
    }
}

/* Fills so many of `found` with the changes of a user's event's function, and of the state in its frame. */
static void vary_event(event_shift *self, int which, change given, int count)
{
    const jacobian_set *jacobians = self->tile->laws->jacobians;
    if (has_kinetic_rule(self->tile->laws))
        kdki_apply_jacobian(self->tile, &jacobians->motion, self->equations.jacobians[0], &given, OF_RATE,
                            self->tile->system->dimension, self->rate);
    given.rate = self->rate;
    kdki_apply_jacobian(self->tile, &jacobians->events[which], self->of_events[which], &given, 0, count,
                        self->found);
}

/* The change of the event's function, up to a factor. `seen` is the state in the event's frame. */
static kdk_real change_of_function(event_shift *self, const bound_event *event, const step_end *seen,
                                   change given)
{
    if (event->is_users) {
        vary_event(self, event->which, given, 1);
        return kdk_load(*self->found, 0);
    }
    if (event->zero.kind == COLUMN_EVENT) return kdk_load(given.x[event->zero.variable], 0);
    const int axes = axes_of(event, 0);
    if (!axes) return dot_rows(seen->x, given.time ? seen->rate : given.x, self->tile->system->dimension, 0);
    const kdk_real own = dot_rows(seen->x, given.x + event->member * axes, axes, 0);
    return event->other < 0 ? own : own - dot_rows(seen->x, given.x + event->other * axes, axes, 0);
}

static void find_shifts(event_shift *self, const bound_event *event, const step_end *seen, kdk_mask where)
{
    const int axes = self->tile->system->dimension;
    if (event->is_users) linearize_event(self, event->which);
    const kdk_real rate = change_of_function(
        self, event, seen, (change){self->slopes, self->slopes + axes, .time = self->one, .number = -1});
    if (event->action == BOUNCE || event->action == WRAP) where &= rate != 0; /* it lay there already */
    for (int c = 0; c < self->carried.count; c++) {
        void *const *tangent = self->carried.at[c];
        store_if(where, tangent[self->equations.orbit.variables], 0,
                 0 - change_of_function(self, event, seen, (change){tangent, tangent + axes, .number = c}) /
                         rate);
    }
}

/* Adds what the shift does to the state: until the event, and less that from there on if the body `goes_on`.
 */
static void apply_shifts(event_shift *self, kdk_mask goes_on)
{
    const int axes = self->equations.orbit.axes, time = self->equations.orbit.variables;
    FOR_TANGENTS(c, k)
    {
        void *const *tangent = self->carried.at[c];
        const kdk_real kept = k < axes ? kdk_splat(1) : kdk_load(self->kept[k - axes], 0);
        const kdk_real jump =
            kept * kdk_load(self->slopes[k], 0) - kdk_select(goes_on, slope_at_event(self, k), kdk_splat(0));
        kdk_store(tangent[k], 0, kept * kdk_load(tangent[k], 0) + jump * kdk_load(tangent[time], 0));
    }
}

/* Call once the events have acted and the path has been read again. */
static void leave_event(event_shift *self, const dense_output *path, const event_point *point, kdk_mask stops,
                        kdk_wide end, bool ends_step)
{
    const kdk_mask goes_on = point->where & ~stops;
    const int time = self->equations.orbit.variables;
    const tangent_rows *rows = point->tile->tangents;
    take_state(self, path, point->time);
    for (int axis = 0; axis < path->axes; axis++)
        store_if((kdk_load(self->kept[axis], 0) < 0) & (kdk_load(path->state[path->axes + axis], 0) == 0),
                 self->kept[axis], 0, kdk_splat(0));
    apply_shifts(self, goes_on);
    for (int c = 0; c < self->carried.count; c++)
        put(point, stops, rows->all.at[c][time], canonical_lanes(kdk_load(self->carried.at[c][time], 0)));
    FOR_TANGENTS(c, k)
    store_if(point->where, self->anchored.at[c][k], 0, kdk_load(self->carried.at[c][k], 0));
    for (int k = 0; k < 2 * path->axes; k++)
        store_if(point->where, self->anchor[k], 0, kdk_load(path->state[k], 0));
    store_wide_if(point->where, self->since, 0, point->time);
    if (!ends_step) carry_to(self, goes_on, end);
    FOR_TANGENTS(c, k) put(point, point->where, rows->all.at[c][k], kdk_load(self->carried.at[c][k], 0));
    put(point, point->where, rows->is_shifted, kdk_splat(1));
}

/* Those of a crossing, in the section's frame. */
static const tangent_set *cross_section(event_shift *self, const dense_output *path, const event_point *point)
{
    const kdk_system *system = self->tile->system;
    const bound_event section = users_event(system, SECTION);
    reach_event(self, path, point);
    find_shifts(self, &section, NULL, point->where);
    apply_shifts(self, (kdk_mask){0});
    for (int c = 0; section.turns && c < self->carried.count; c++) {
        void *const *tangent = self->carried.at[c];
        vary_event(self, SECTION,
                   (change){tangent, tangent + path->axes, .time = tangent[2 * path->axes], .number = c},
                   1 + 2 * path->axes);
        for (int k = 0; k < 2 * path->axes; k++) kdk_store(tangent[k], 0, kdk_load(self->found[1 + k], 0));
    }
    return &self->carried;
}

/* Those of a close approach, where x·v = 0, as seen from a source that has this acceleration. */
static const tangent_set *pass_source(event_shift *self, const dense_output *path, const event_point *point,
                                      const kdk_real *source_a)
{
    const step_end *seen = &point->state;
    reach_event(self, path, point);
    FOR_THREE(axis) {
        kdk_store(self->slopes[axis], 0, kdk_load(seen->v[axis], 0));
        kdk_store(self->slopes[3 + axis], 0, kdk_load(self->slopes[3 + axis], 0) - source_a[axis]);
    }
    const kdk_real rate = dot_rows(seen->v, self->slopes, 3, 0) + dot_rows(seen->x, self->slopes + 3, 3, 0);
    for (int c = 0; c < self->carried.count; c++) {
        void *const *tangent = self->carried.at[c];
        kdk_store(tangent[6], 0,
                  0 - (dot_rows(seen->v, tangent, 3, 0) + dot_rows(seen->x, tangent + 3, 3, 0)) / rate);
    }
    apply_shifts(self, (kdk_mask){0});
    return &self->carried;
}
