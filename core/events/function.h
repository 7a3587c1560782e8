/* The functions whose zeros are events, and the frames that they are measured in. */
#pragma once

#include "core/events/event.h"
#include "core/tile/changing.h"
#include "core/tile/sources.h"

#define THIRD KDK_C(1.0 / 3)

typedef struct {
    void *x[3], *v[3];
} frame_rows;

KDK_INLINE void take_frame_rows(tile *tile, frame_rows *rows)
{
    kdki_take_step_rows(tile, rows->x, 3);
    kdki_take_step_rows(tile, rows->v, 3);
}

KDK_INLINE bool has_frame(const bound_event *event)
{
    return event->turns || event->about_source || event->center || axes_of(event, 0);
}

/* A Taylor step is as long as about this many of a pair. A function that need not follow the motion is looked
 * at in as many parts. */
KDK_INLINE int parts_of_step(const bound_event *event, int series_order)
{
    return series_order && (event->law || has_frame(event)) ? series_order / 3 : 1;
}

static void see_member(const tile *tile, const bound_event *event, step_end state, lane_range lanes,
                       const frame_rows *out)
{
    const int own = event->member * event->axes, other = event->other * event->axes;
    FOR_LANES(i, lanes.count) {
        const size_t at = lanes.first + i;
        kdk_real scale = kdk_splat(event->unit > 0 ? KDK_C(1 / event->unit) : 1);
        if (event->is_in_radii)
            scale = 1 / (kdk_load(radius_of_member(tile, event->member), at) +
                         kdk_load(radius_of_member(tile, event->other), at));
        if (event->is_in_radii || event->unit > 0)
            scale = kdk_select((kdk_load(strength_of_member(tile, event->member), at) == 0) &
                                   (kdk_load(strength_of_member(tile, event->other), at) == 0),
                               kdk_splat(INFINITY), scale);
        for (int axis = 0; axis < event->axes; axis++) {
            const kdk_real x = kdk_load(state.x[own + axis], i), v = kdk_load(state.v[own + axis], i);
            kdk_store(out->x[axis], i, other < 0 ? x : (x - kdk_load(state.x[other + axis], i)) * scale);
            /* NOLINTNEXTLINE(*.CallAndMessage): there are at most three axes */
            kdk_store(out->v[axis], i, other < 0 ? v : (v - kdk_load(state.v[other + axis], i)) * scale);
        }
    }
}

/* The rows and the time are those of some of the tile's lanes, and start with the first of these. */
KDK_INLINE step_end to_frame(tile *tile, const bound_event *event, step_end state, kdk_operand time,
                             lane_range lanes, const frame_rows *out)
{
    if (!has_frame(event)) return state;
    if (axes_of(event, 0))
        see_member(tile, event, state, lanes, out);
    else if (event->turns)
        kdki_turn(tile, lanes, state.x, state.v, time, out->x, out->v);
    else if (event->center)
        kdki_leave_center(tile, event->center, lanes, state.x, state.rate, time, out->x, out->v);
    else
        kdki_leave_source(tile, event->source, lanes, state.x, state.rate, time, out->x, out->v);
    return (step_end){out->x, out->v, out->v};
}

/* A variable is an axis of x, of v or of dx/dt, counted in that order. */
KDK_INLINE void *row_of(const step_end *state, int variable, int dimension)
{
    if (variable < dimension) return state->x[variable];
    return variable < 2 * dimension ? state->v[variable - dimension] : state->rate[variable - 2 * dimension];
}

/* What the column or r² passes. */
KDK_INLINE kdk_scalar level_of(const event *zero)
{
    return KDK_C(zero->kind == RADIUS_EVENT ? zero->value * zero->value : zero->value);
}

/* x·dx/dt, which is 0 if only rounding keeps it from that, so that an orbit can start at an apsis. */
KDK_INLINE kdk_real radial_motion(const step_end *state, int dimension, size_t i)
{
    kdk_real sum = kdk_splat(0), size = sum;
    for (int axis = 0; axis < dimension; axis++) {
        const kdk_real term = kdk_load(state->x[axis], i) * kdk_load(state->rate[axis], i);
        sum += term;
        size += kdk_abs(term);
    }
    return kdk_select(kdk_abs(sum) <= (8 * LANE_EPSILON) * size, kdk_splat(0), sum);
}

/* Of any event but a law's. */
KDK_INLINE kdk_real function_of(const event *zero, const step_end *state, int dimension, size_t i)
{
    if (zero->kind == RADIAL_EVENT) return radial_motion(state, dimension, i);
    if (zero->kind == RADIUS_EVENT) return dot_rows(state->x, state->x, dimension, i) - level_of(zero);
    return kdk_load(row_of(state, zero->variable, dimension), i) - level_of(zero);
}

typedef struct {
    kdk_real low, high;
    kdk_mask may_turn, turns_once;
    kdk_real swing; /* the greatest slope, for each whole step */
} turn_bounds;

/* How far r² or an axis can get in a step in which it turns. A fixed step is short, and gets four times as
 * far as a parabola does. An adaptive one gets the hull of its cubic, and several times what that leaves out.
 */
KDK_INLINE turn_bounds turn_in(const bound_event *event, bool is_radial, bool adapts, const step_end ends[2],
                               kdk_real dt, int dimension, size_t i)
{
    const int axis = event->zero.variable % dimension;
    kdk_real f[2], slope[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        f[k] = is_radial ? dot_rows(ends[k].x, ends[k].x, dimension, i) : kdk_load(ends[k].x[axis], i);
        slope[k] = is_radial ? dot_rows(ends[k].x, ends[k].rate, dimension, i) * (2 * dt)
                             : kdk_load(ends[k].rate[axis], i) * dt;
    }
    const kdk_real low = kdk_min(f[0], f[1]), high = kdk_max(f[0], f[1]);
    const kdk_real flattest = kdk_min(kdk_abs(slope[0]), kdk_abs(slope[1]));
    const kdk_mask turns = (slope[0] < 0) ^ (slope[1] < 0);
    if (!adapts) return (turn_bounds){low - flattest, high + flattest, turns, turns, flattest};

    /* Under a steady force r² is a quartic, which the cubic misses by a 64th of this. */
    kdk_real quartic = kdk_splat(0);
#pragma GCC unroll 3
    for (int k = 0; is_radial && k < dimension; k++) {
        const kdk_real kick = (kdk_load(ends[1].rate[k], i) - kdk_load(ends[0].rate[k], i)) * dt;
        quartic = kdk_fma(kick, kick, quartic);
    }
    const kdk_real bend = kdk_abs(slope[1] - slope[0]), rounding = (4 * LANE_EPSILON) * kdk_abs(f[0]);
    const kdk_real bulge = kdk_abs((f[1] - f[0]) - 0.5 * (slope[0] + slope[1]));
    const kdk_real margin = (bend + 0.5 * quartic) * KDK_C(0.0625) + 2 * (bulge + rounding);
    const kdk_real inner[] = {f[0] + THIRD * slope[0], f[1] - THIRD * slope[1]};
    return (turn_bounds){kdk_min(low, kdk_min(inner[0], inner[1])) - margin,
                         kdk_max(high, kdk_max(inner[0], inner[1])) + margin,
                         turns | (flattest < 6 * (bulge - rounding)), turns & (bend > 16 * bulge + quartic),
                         kdk_max(kdk_max(kdk_abs(slope[0]), kdk_abs(slope[1])), bulge - rounding)};
}

/* Fills the first of `out`, and spoils a row for each further axis. */
static void call_event_law(const tile *tile, const bound_event *event, step_end state, kdk_operand time,
                           size_t count, void *const *out)
{
    const kdk_force *law = event->law;
    kdk_operand lanes[KDK_MAX_PARAMETERS], exact[KDK_MAX_PARAMETERS];
    for (size_t k = 0; k < law->plugin.parameter_count; k++) {
        lanes[k] = (kdk_operand){&event->parameters[k], false};
        exact[k] = (kdk_operand){&event->zero.parameters[k], false};
    }
    kdk_tile call = {.count = count, .dimension = (uint32_t)tile->system->dimension};
    call.x = state.x;
    call.v = state.v;
    call.out = out;
    call.parameters = lanes;
    call.exact_parameters = exact;
    call.time = time;
    call.any_per_body = time.per_body;
    const bound_law *bound =
        &tile->laws->events[law == tile->system->settings.event_laws[SECTION] ? SECTION : STOP_WHEN];
    call.context = bound->context;
    bound->kernels->evaluate(&call);
}

/* The way in which the function has to go along the run: 1, −1, or 0 for either. */
KDK_INLINE kdk_real direction_in_run(const bound_event *event, kdk_real dt)
{
    const kdk_real direction = kdk_splat(KDK_C(event->zero.direction));
    return event->follows_run ? direction : with_sign_of(direction, dt);
}
