/* A cheap test, from the ends of a step alone, of whether an event may be inside it. A cubic stays within the
 * hull of its Bernstein coefficients, and a margin stands for what the cubic leaves out. */
#pragma once

#include "core/events/function.h"
#include "core/steppers/methods.h"
#include "core/steppers/stages.h"

typedef struct {
    tile *tile;
    const interval *step;
    void *flags;          /* in each lane, as bits, the flags of the events that it has to be searched for */
    kdk_scalar circular;  /* an orbit with less eccentricity than this has no apsides */
    frame_rows framed[2]; /* the ends */
    axes x, v, values[4]; /* for a law: a control point of the path, and its function at each of them */
    double *time;
    /* For the parts of a Taylor step: their length, and the state, dx/dt and time at both ends of one. */
    void *part_dt, *fraction, *part_state[2][PART_COUNT * KDK_MAX_DIMENSION];
    axes part_rate[2];
    double *part_time[2];
} screen;

static void lay_out_screen(screen *self, tile *tile, const interval *step)
{
    const int dimension = tile->system->dimension;
    self->tile = tile;
    self->step = step;
    kdki_take_rows(tile, &self->flags, 1);
    for (int end = 0; end < 2; end++) take_frame_rows(tile, &self->framed[end]);
    kdki_take_step_rows(tile, self->x, dimension);
    kdki_take_step_rows(tile, self->v, dimension);
    for (int k = 0; k < 4; k++) kdki_take_step_rows(tile, self->values[k], dimension);
    self->time = kdki_take_double_row(tile);
    if (family_of(kdki_method_of(tile->system)) != TAYLOR) return;
    kdki_take_step_rows(tile, &self->part_dt, 1);
    kdki_take_step_rows(tile, &self->fraction, 1);
    for (int end = 0; end < 2; end++) {
        kdki_take_step_rows(tile, self->part_state[end], state_rows(tile->system));
        kdki_take_step_rows(tile, self->part_rate[end], dimension);
        self->part_time[end] = kdki_take_double_row(tile);
    }
}

/* `direction` is along the run. A function that may have a corner is never taken to be monotonic. */
KDK_INLINE kdk_mask may_cross(const bound_event *event, const kdk_real g[4], kdk_real direction,
                              bool is_smooth)
{
    const kdk_real first = g[1] - g[0], second = g[2] - g[1], third = g[3] - g[2];
    const kdk_real least = kdk_min(kdk_min(first, second), third),
                   most = kdk_max(kdk_max(first, second), third);
    const kdk_real margin = most - least;
    kdk_mask may = (kdk_min(kdk_min(g[0], g[1]), kdk_min(g[2], g[3])) < margin) &
                   (kdk_max(kdk_max(g[0], g[1]), kdk_max(g[2], g[3])) > -margin);
    if (is_smooth) may &= (2 * least <= margin) & (-2 * most <= margin);
    if (event->is_boundary) return may | (direction * g[0] > 0) | (direction * g[3] > 0);
    return may | ((g[0] < 0) & (g[3] >= 0) & (direction >= 0)) |
           ((g[0] > 0) & (g[3] <= 0) & (direction <= 0));
}

KDK_INLINE bool raise_flag(const screen *self, size_t i, kdk_mask where, unsigned flag)
{
    where &= (kdk_operand_lanes(self->step->dt, i, true) != 0) & lanes_below(self->tile->count, i);
    kdk_store(self->flags, i, (kdk_real)((kdk_bits)kdk_load(self->flags, i) | ((kdk_bits)where & flag)));
    return kdk_any(where);
}

/* How many leading lanes are so deep inside a sphere that screen_level would flag none. This is quicker. Its
 * r² and `reach` come to at most 4 times the sum of r² and (v·dt)² at both ends, and 5 allows for rounding.
 */
__attribute__((noinline)) static size_t count_deep_inside(const screen *self, const step_end ends[2],
                                                          kdk_scalar level)
{
    size_t i = 0;
#ifndef KDK_RECORDS
    if (self->step->dt.per_body) return 0;
    const kdk_real dt = kdk_operand_lanes(self->step->dt, 0, false), most = kdk_splat(KDK_C(0.2) * level);
    const void *rows[4][3];
    FOR_THREE(axis) FOR_FIRST(k, 4) rows[k][axis] = (k < 2 ? ends[k].x : ends[k - 2].rate)[axis];
    for (const size_t count = self->tile->count; i < count; i += KDK_LANES) {
        kdk_real squares[4];
        FOR_THREE(axis) FOR_FIRST(k, 4)
            {
                const kdk_real value = kdk_load(rows[k][axis], i);
                squares[k] = axis ? kdk_fma(value, value, squares[k]) : value * value;
            }
        if (kdk_any(~(kdk_fma(squares[2] + squares[3], dt * dt, squares[0] + squares[1]) < most))) break;
    }
#endif
    return i;
}

/* An axis of x or r² passes a level, so the function's slopes at the ends are known. */
KDK_INLINE bool screen_level(const screen *self, const bound_event *event, const step_end ends[2],
                             bool is_radius, int dimension)
{
    const kdk_operand steps = self->step->dt;
    const kdk_scalar level = level_of(&event->zero), outward = KDK_C(event->zero.direction);
    const int axis = is_radius ? 0 : event->zero.variable;
    const size_t first =
        is_radius && dimension == 3 && outward > 0 ? count_deep_inside(self, ends, level) : 0;
    bool any = false;
    if (first >= self->tile->count) return false;
    FOR_LANES(i, self->tile->count) {
        if (i < first) continue;
        const kdk_real dt = kdk_operand_lanes(steps, i, true);
        kdk_real g[2], slope[2];
#pragma GCC unroll 2
        for (int k = 0; k < 2; k++) {
            const step_end *end = &ends[k];
            g[k] = (is_radius ? dot_rows(end->x, end->x, dimension, i) : kdk_load(end->x[axis], i)) - level;
            slope[k] = is_radius ? dot_rows(end->x, end->rate, dimension, i) * (2 * dt)
                                 : kdk_load(end->rate[axis], i) * dt;
        }
        const kdk_real reach = 2 * kdk_abs(g[1] - g[0]) + (kdk_abs(slope[0]) + kdk_abs(slope[1]));
        const kdk_mask is_near = (event->is_boundary ? -outward * g[0] : kdk_abs(g[0])) <= reach;
        if (!kdk_any(is_near)) continue;
        const kdk_real hull[] = {g[0], g[0] + THIRD * slope[0], g[1] - THIRD * slope[1], g[1]};
        any |= raise_flag(self, i, is_near & may_cross(event, hull, direction_in_run(event, dt), true),
                          event->flag);
    }
    return any;
}

/* Whether r² or an axis may pass its least or greatest so far, in a Taylor step. The series is within a 384th
 * of its fourth derivative of the cubic through the ends, so this is certain, and needs no clamp. */
static kdk_mask may_pass_records(const screen *self, const bound_event *event, const step_end ends[2],
                                 size_t i)
{
    const interpolant *series = self->step->series;
    const bool is_radial = event->zero.kind == RADIAL_EVENT;
    const int first = is_radial ? 0 : event->zero.variable % series->dimension;
    const kdk_real dt = kdk_load(self->step->dt.values, i), way = dt / kdk_load(series->dt, i),
                   zero = kdk_splat(0);
    kdk_real miss = zero, hull[7] = {zero, zero, zero, zero, zero, zero, zero}; /* Bernstein coefficients */
    for (int axis = first; axis < (is_radial ? series->dimension : first + 1); axis++) {
        void *const *terms = series->terms + axis * series->series_order;
        kdk_real fourth = zero;
        for (int k = series->series_order; k > 3; k--)
            fourth = kdk_fma(fourth, way,
                             kdk_abs(kdk_load(terms[k - 1], i)) * KDK_C(k * (k - 1) * (k - 2) * (k - 3)));
        const kdk_real a = kdk_load(ends[0].x[axis], i), b = a + THIRD * dt * kdk_load(ends[0].rate[axis], i);
        const kdk_real d = kdk_load(ends[1].x[axis], i), c = d - THIRD * dt * kdk_load(ends[1].rate[axis], i);
        miss += fourth * KDK_C(1.0 / 384) * ((way * way) * (way * way));
        const kdk_real squared[] = {a * a,
                                    a * b,
                                    KDK_C(0.4) * a * c + KDK_C(0.6) * b * b,
                                    KDK_C(0.1) * a * d + KDK_C(0.9) * b * c,
                                    KDK_C(0.4) * b * d + KDK_C(0.6) * c * c,
                                    c * d,
                                    d * d};
        const kdk_real plain[] = {a, b, c, d, d, d, d};
        FOR_FIRST(k, 7) hull[k] += is_radial ? squared[k] : plain[k];
    }
    kdk_real low = hull[0], high = low;
    FOR_FIRST(k, 7) low = kdk_min(low, hull[k]), high = kdk_max(high, hull[k]);
    if (!is_radial) high = kdk_max(high, -low);
    if (is_radial) miss *= 2 * kdk_sqrt(high) + miss;
    miss += 4 * self->circular * high; /* for the defect of the end's rate, and for rounding */
    kdk_mask stays = ~(kdk_mask){0};
    if (event->records[0]) stays &= low - miss >= kdk_load(*event->records[0], i);
    if (event->records[1]) stays &= high + miss <= kdk_load(*event->records[1], i);
    return ~stays;
}

/* The function is the rate of an axis or of r²/2, or nearly, so its mean over the step is known. It is taken
 * times dt here, which makes its direction in time that along the run. */
KDK_INLINE bool screen_rate(const screen *self, const bound_event *event, const step_end ends[2],
                            bool is_radial, int dimension)
{
    const kdk_operand steps = self->step->dt;
    const int axis = event->zero.variable % dimension;
    const kdk_real direction = kdk_splat(KDK_C(event->zero.direction));
    const void *const columns[] = {row_of(&ends[0], event->zero.variable, dimension),
                                   row_of(&ends[1], event->zero.variable, dimension)};
    bool any = false;
    FOR_LANES(i, self->tile->count) {
        const kdk_real dt = kdk_operand_lanes(steps, i, true);
        kdk_real g[2], f[2], slope[2];
#pragma GCC unroll 2
        for (int k = 0; k < 2; k++) {
            const step_end *end = &ends[k];
            g[k] = dt * (is_radial ? radial_motion(end, dimension, i)
                                   : kdk_load(columns[k], i) - level_of(&event->zero));
            f[k] = is_radial ? 0.5 * dot_rows(end->x, end->x, dimension, i) : kdk_load(end->x[axis], i);
            slope[k] = is_radial ? g[k] : dt * kdk_load(end->rate[axis], i);
        }
        const kdk_real bulge = (f[1] - f[0]) - 0.5 * (slope[0] + slope[1]), rise = g[1] - g[0];
        const kdk_real certain = kdk_max(kdk_abs(bulge) - (4 * LANE_EPSILON) * kdk_abs(f[0]), kdk_splat(0));
        kdk_mask may = kdk_abs(g[0]) <= kdk_abs(rise) + 6 * certain;
        if (!kdk_any(may)) continue;
        const kdk_real lift = with_sign_of(2 * certain, bulge);
        const kdk_real hull[] = {g[0], g[0] + THIRD * rise + lift, g[1] - THIRD * rise + lift, g[1]};
        may &= may_cross(event, hull, direction, true);
        if (is_radial)
            may &= kdk_max(kdk_abs(g[0]), kdk_abs(g[1])) + certain >
                   self->circular * (dot_rows(ends[0].rate, ends[0].rate, dimension, i) * dt * dt);
        if (event->records[0] || event->records[1]) may &= may_pass_records(self, event, ends, i);
        any |= raise_flag(self, i, may, event->flag);
    }
    return any;
}

KDK_INLINE bool screen_turn(const screen *self, const bound_event *event, const step_end ends[2],
                            bool is_radial, bool adapts, int dimension)
{
    const kdk_operand steps = self->step->dt;
    const void *least = event->least ? *event->least : NULL, *most = event->most ? *event->most : NULL;
    bool any = false;
    FOR_LANES(i, self->tile->count) {
        const kdk_real dt = kdk_operand_lanes(steps, i, true);
        turn_bounds seen = turn_in(event, is_radial, adapts, ends, dt, dimension, i);
        kdk_mask passes = {0};
        if (least) passes |= seen.low < kdk_load(least, i);
        if (most) passes |= seen.high > kdk_load(most, i);
        if (most && !is_radial) passes |= -seen.low > kdk_load(most, i);
        if (is_radial && adapts)
            passes &=
                seen.swing > self->circular * (dot_rows(ends[0].rate, ends[0].rate, dimension, i) * dt * dt);
        any |= raise_flag(self, i, seen.may_turn & passes, event->flag);
    }
    return any;
}

KDK_INLINE bool screen_turns(const screen *self, const bound_event *event, const step_end ends[2],
                             bool adapts)
{
    const int dimension = self->tile->system->dimension;
    return event->zero.kind != RADIAL_EVENT ? screen_turn(self, event, ends, false, adapts, dimension)
           : dimension == 3                 ? screen_turn(self, event, ends, true, adapts, 3)
                                            : screen_turn(self, event, ends, true, adapts, dimension);
}

/* The inner control points of the cubic through both ends, a third of the way from one of them. */
static void place_control_point(const screen *self, const step_end *near, const step_end *far, kdk_scalar way)
{
    const interval *step = self->step;
    FOR_LANES(i, self->tile->count) {
        const kdk_real dt = way * kdk_operand_lanes(step->dt, i, true);
        for (int axis = 0; axis < self->tile->system->dimension; axis++) {
            const kdk_real x = kdk_load(near->x[axis], i), v = kdk_load(near->v[axis], i);
            const kdk_real rate = kdk_load(near->rate[axis], i);
            const kdk_real bulge =
                (kdk_load(far->x[axis], i) - x) / dt - 0.5 * (rate + kdk_load(far->rate[axis], i));
            kdk_store(self->x[axis], i, x + THIRD * rate * dt);
            kdk_store(self->v[axis], i, v + THIRD * (kdk_load(far->v[axis], i) - v) + 2 * bulge);
        }
        store_wide(self->time, i,
                   kdk_operand_wide(way > 0 ? step->from : step->to, i, true) + widen(THIRD * dt));
    }
}

static bool screen_law(const screen *self, const bound_event *event)
{
    tile *tile = self->tile;
    const interval *step = self->step;
    const step_end inner = {self->x, self->v, self->v}, points[] = {step->start, inner, inner, step->end};
    const kdk_operand between = {self->time, true}, times[] = {step->from, between, between, step->to};
    for (int k = 0; k < 4; k++) {
        if (k == 1) place_control_point(self, &step->start, &step->end, 1);
        if (k == 2) place_control_point(self, &step->end, &step->start, -1);
        call_event_law(tile, event, to_frame(tile, event, points[k], times[k], all_lanes(tile), self->framed),
                       times[k], tile->count, self->values[k]);
    }
    bool any = false;
    FOR_LANES(i, tile->count) {
        kdk_real hull[4];
        for (int k = 0; k < 4; k++) hull[k] = kdk_load(*self->values[k], i);
        const kdk_real direction = direction_in_run(event, kdk_operand_lanes(step->dt, i, true));
        any |= raise_flag(self, i, may_cross(event, hull, direction, false), event->flag);
    }
    return any;
}

static bool screen_whole_step(const screen *self, const bound_event *event)
{
    if (event->law) return screen_law(self, event);
    tile *tile = self->tile;
    const interval *step = self->step;
    const int dimension = axes_of(event, tile->system->dimension);
    const step_end ends[] = {
        to_frame(tile, event, step->start, step->from, all_lanes(tile), &self->framed[0]),
        to_frame(tile, event, step->end, step->to, all_lanes(tile), &self->framed[1])};
    if (event->least || event->most)
        return event->adapts ? screen_turns(self, event, ends, true) : screen_turns(self, event, ends, false);
    if (event->zero.kind == RADIUS_EVENT)
        return dimension == 3 ? screen_level(self, event, ends, true, 3)
                              : screen_level(self, event, ends, true, dimension);
    if (event->zero.kind == RADIAL_EVENT)
        return dimension == 3 ? screen_rate(self, event, ends, true, 3)
                              : screen_rate(self, event, ends, true, dimension);
    return event->zero.variable < dimension ? screen_level(self, event, ends, false, dimension)
                                            : screen_rate(self, event, ends, false, dimension);
}

/* Gives whether any lane has the event's flag now. */
static bool screen_event(screen *self, const bound_event *event)
{
    const interval *whole = self->step;
    const int parts = parts_of_step(event, whole->series ? whole->series->series_order : 0);
    if (parts == 1) return screen_whole_step(self, event);
    const tile *tile = self->tile;
    interval part = *whole;
    part.dt = (kdk_operand){self->part_dt, true};
    self->step = &part;
    bool any = false;
    for (int k = 1; k <= parts; k++) {
        void *const *state = self->part_state[k % 2], *const *rate = self->part_rate[k % 2];
        FOR_LANES(i, tile->count) {
            const kdk_real dt = kdk_operand_lanes(whole->dt, i, true) * (KDK_C(1) / KDK_C(parts));
            kdk_store(self->part_dt, i, dt);
            kdk_store(self->fraction, i, KDK_C(k) * dt / kdk_load(whole->series->dt, i));
            store_wide(self->part_time[k % 2], i,
                       kdk_operand_wide(whole->from, i, true) + widen(KDK_C(k) * dt));
        }
        if (k < parts)
            tile->laws->kernels->interpolate(tile->count, whole->series, self->fraction, state, state, rate);
        part.end = k < parts ? (step_end){state, state + tile->system->dimension, rate} : whole->end;
        part.to = k < parts ? (kdk_operand){self->part_time[k % 2], true} : whole->to;
        any |= screen_whole_step(self, event);
        part.start = part.end;
        part.from = part.to;
    }
    self->step = whole;
    return any;
}

/* A step that follows an orbit exactly may go through so much of it that its ends tell nothing. */
static bool screen_long_steps(const screen *self, const bound_event *about_star, unsigned flags)
{
    tile *tile = self->tile;
    const interval *step = self->step;
    const int dimension = member_axes(tile->system);
    const step_end start = to_frame(tile, about_star, step->start, step->from, all_lanes(tile), self->framed);
    const kdk_operand gm = kdki_star_gm(tile);
    bool any = false;
    FOR_LANES(i, tile->count) {
        const kdk_real dt = kdk_operand_lanes(step->dt, i, true),
                       r2 = dot_rows(start.x, start.x, dimension, i);
        const kdk_real speed2 =
            kdk_max(dot_rows(start.v, start.v, dimension, i), kdk_operand_lanes(gm, i, true) / kdk_sqrt(r2));
        any |= raise_flag(self, i, (r2 > 0) & (4 * speed2 * dt * dt > r2), flags);
    }
    return any;
}
