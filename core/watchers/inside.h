/* What a function of the state does between the ends of a step. */
#ifndef KICKDRIFT_WATCHERS_INSIDE_H
#define KICKDRIFT_WATCHERS_INSIDE_H

#include "core/tile/interpolant_lanes.h"
#include "core/tile/interval.h"

/* The lanes that have moved, but for any whose fixed step was cut short of the time that the laws see. */
KDK_INLINE kdk_mask has_whole_step(const interval *step, size_t i)
{
    kdk_mask moved = kdk_operand_lanes(step->dt, i, true) != 0;
    if (step->reach && !step->trace) moved &= kdk_load(step->reach, i) == 1;
    return moved;
}

KDK_INLINE void halt_where(const tile *tile, interval *step, size_t i, kdk_mask mask, kdk_body_status status)
{
#ifdef KDK_RECORDS
    store_if(mask & (kdk_load(step->outcome, i) == 0), step->outcome, i, kdk_splat(status));
#else
    FOR_BITS(lane, mask & lanes_below(tile->count, i)) halt_lane(step, i + lane, status);
#endif
}

/* The text has to last. */
KDK_INLINE void warn_where(const tile *tile, size_t i, kdk_mask mask, const char *text)
{
#ifdef KDK_RECORDS
    kdk_recording->report(kdk_recording, text, mask.number());
#else
    if (kdk_any(mask & lanes_below(tile->count, i))) kdki_warn(&tile->system->warnings, "%s", text);
#endif
}

/* A function of the state at both ends, with its slopes per whole step. */
typedef struct {
    kdk_real f0, slope0, f1, slope1;
} course;

KDK_INLINE course radius2_course(const interval *step, int dimension, size_t i)
{
    const step_end *start = &step->start, *end = &step->end;
    kdk_real dt = kdk_operand_lanes(step->dt, i, true);
    return (course){
        dot_rows(start->x, start->x, dimension, i), 2 * dot_rows(start->x, start->rate, dimension, i) * dt,
        dot_rows(end->x, end->x, dimension, i), 2 * dot_rows(end->x, end->rate, dimension, i) * dt};
}

KDK_INLINE course axis_course(const interval *step, int axis, size_t i)
{
    kdk_real dt = kdk_operand_lanes(step->dt, i, true);
    return (course){kdk_load(step->start.x[axis], i), kdk_load(step->start.rate[axis], i) * dt,
                    kdk_load(step->end.x[axis], i), kdk_load(step->end.rate[axis], i) * dt};
}

/* The value where it turned within the step, or f1 if it did not. The turn is put where its slope, taken as
 * linear, is zero, and the value read off the cubic through both ends' values and slopes. */
KDK_INLINE kdk_real turning_value(course c)
{
    kdk_mask turned = (c.slope0 < 0) ^ (c.slope1 < 0);
    if (!kdk_any(turned)) return c.f1;
    kdk_real s = c.slope0 / (c.slope0 - c.slope1), rise = c.f1 - c.f0,
             cubic = (c.slope0 + c.slope1) - 2 * rise;
    return kdk_select(turned, c.f0 + s * (c.slope0 + s * ((rise - c.slope0 - cubic) + s * cubic)), c.f1);
}

KDK_INLINE void doubt_cubic(const tile *tile, course r2, size_t i)
{
    if (tile->has_long_steps)
        warn_where(tile, i,
                   (r2.slope0 < 0) & (r2.slope1 > 0) & (2 * (r2.slope1 - r2.slope0) > kdk_min(r2.f0, r2.f1)),
                   "a body passed a pericentre within about one step, which is too brief for rmin or a "
                   "stopping radius, so those may "
                   "be far off; use a shorter dt, the event pericenter, or an adaptive method");
}

/* ---- Along the interpolant of an adaptive step ---- */

enum { RADIUS2 = -1 }; /* in place of an axis */
enum { PIECES = 8, SECANTS = 4 };

/* r², or one axis, for one vector of lanes. */
typedef struct {
    const interpolant *path;
    int axis;
    size_t i;
    kdk_real reach;
} gauge;

typedef struct {
    kdk_real at, f, slope;
} reading;

KDK_INLINE gauge gauge_of(interval *step, int axis, size_t i)
{
    return (gauge){step->trace(step), axis, i, step->reach ? kdk_load(step->reach, i) : kdk_splat(1)};
}

/* `at` is a fraction of the interval. r² is summed as dot_rows does it. */
__attribute__((unused)) static reading read_at(const gauge *gauge, kdk_real at)
{
    const kdk_real fraction = at * gauge->reach;
    if (gauge->axis != RADIUS2) {
        const interpolated point = interpolate_at(gauge->path, gauge->axis, gauge->i, fraction);
        return (reading){at, point.value, point.slope * gauge->reach};
    }
    kdk_real r2 = kdk_splat(0), slope = r2;
    for (int axis = 0; axis < gauge->path->dimension; axis++) {
        const interpolated point = interpolate_at(gauge->path, axis, gauge->i, fraction);
        r2 += point.value * point.value;
        slope += point.value * point.slope;
    }
    return (reading){at, r2, 2 * slope * gauge->reach};
}

KDK_INLINE reading choose(kdk_mask mask, reading a, reading b)
{
    return (reading){kdk_select(mask, a.at, b.at), kdk_select(mask, a.f, b.f),
                     kdk_select(mask, a.slope, b.slope)};
}

KDK_INLINE kdk_mask turns(kdk_real slope0, kdk_real slope1)
{
    return (slope0 < 0) ^ (slope1 < 0);
}

/* Where the slope is zero between two readings, by secants; or the second reading, if it does not turn. */
KDK_INLINE reading turn_between(const gauge *gauge, reading a, reading b)
{
    const kdk_mask turned = turns(a.slope, b.slope);
    reading older = a, newer = b;
    REPEAT_WHILE(SECANTS, turned)
    {
        const kdk_real at = newer.at - newer.slope * (newer.at - older.at) / (newer.slope - older.slope);
        older = newer;
        newer = read_at(gauge, kdk_select((at >= a.at) & (at <= b.at), at, newer.at));
    }
    return choose(turned, newer, b);
}

/* The lanes whose ends may hide more than one turn: the cubic through them has two, or r changes by much of
 * itself, as it can where the method is exact. */
KDK_INLINE kdk_mask may_wiggle(course c, int axis)
{
    const kdk_real middle_slope = 3 * (c.f1 - c.f0) - (c.slope0 + c.slope1);
    const kdk_mask wiggles = turns(c.slope0, middle_slope) & turns(middle_slope, c.slope1);
    if (axis != RADIUS2) return wiggles;
    return wiggles | (kdk_max(kdk_abs(c.slope0), kdk_abs(c.slope1)) > 4 * kdk_min(c.f0, c.f1));
}

#define FOR_PIECES(piece, looked, wiggles)                                                                   \
    for (int piece = 1; (piece) <= (kdk_any(wiggles) ? PIECES : 1); (piece)++)                               \
    IF_ANY((piece) > 1 ? (wiggles) : (looked))

/* The reading at the end of a piece of the step. A lane that cannot wiggle has all of it as its first piece.
 */
KDK_INLINE reading end_of_piece(const gauge *gauge, course c, kdk_mask wiggles, int piece)
{
    const reading last = {kdk_splat(1), c.f1, c.slope1};
    if (piece == PIECES || !kdk_any(wiggles)) return last;
    return choose(wiggles, read_at(gauge, kdk_splat((kdk_scalar)piece / PIECES)), last);
}

typedef struct {
    kdk_real least, most;
} bounds;

/* The extremes of r² or of an axis over the step, leaving out its start. */
KDK_INLINE bounds bounds_within(interval *step, course c, int axis, size_t i)
{
    if (!step->trace) {
        const kdk_real turn = turning_value(c);
        return (bounds){kdk_min(c.f1, turn), kdk_max(c.f1, turn)};
    }
    bounds found = {c.f1, c.f1};
    const kdk_mask moved = kdk_operand_lanes(step->dt, i, true) != 0, wiggles = moved & may_wiggle(c, axis);
    const kdk_mask looked = wiggles | (moved & turns(c.slope0, c.slope1));
    if (!kdk_any(looked)) return found;
    const gauge gauge = gauge_of(step, axis, i);
    reading a = {kdk_splat(0), c.f0, c.slope0};
    FOR_PIECES(piece, looked, wiggles)
    {
        const reading b = end_of_piece(&gauge, c, wiggles, piece);
        const kdk_real turn = kdk_select(looked, turn_between(&gauge, a, b).f, c.f1);
        found = (bounds){kdk_min(found.least, turn), kdk_max(found.most, turn)};
        a = b;
    }
    return found;
}

KDK_INLINE kdk_mask is_outside(kdk_real f, bounds allowed)
{
    return (f < allowed.least) | (f > allowed.most);
}

/* Whether the control points of the cubic, with a wide margin, leave the bounds. */
KDK_INLINE kdk_mask comes_near(course c, bounds allowed)
{
    const kdk_real second = c.f0 + c.slope0 * KDK_C(1.0 / 3), third = c.f1 - c.slope1 * KDK_C(1.0 / 3);
    const kdk_real low = kdk_min(kdk_min(c.f0, second), kdk_min(third, c.f1));
    const kdk_real high = kdk_max(kdk_max(c.f0, second), kdk_max(third, c.f1)), margin = 0.5 * (high - low);
    return (low - margin < allowed.least) | (high + margin > allowed.most);
}

/* Lowers the fractions to just past where r² or an axis first leaves its bounds, and gives whether any does.
 */
KDK_INLINE bool locate_exit(interval *step, course c, int axis, size_t i, bounds allowed, void *fraction)
{
    const kdk_mask moved = kdk_operand_lanes(step->dt, i, true) != 0, wiggles = moved & may_wiggle(c, axis);
    const kdk_mask looked = wiggles | (moved & comes_near(c, allowed));
    if (!kdk_any(looked)) return false;
    const gauge gauge = gauge_of(step, axis, i);
    reading a = {kdk_splat(0), c.f0, c.slope0};
    kdk_real in = kdk_splat(1), out = in;
    kdk_mask leaves = {0};
    FOR_PIECES(piece, looked, wiggles)
    {
        const reading b = end_of_piece(&gauge, c, wiggles, piece), turn = turn_between(&gauge, a, b);
        const reading first = choose(is_outside(turn.f, allowed), turn, b);
        const kdk_mask here = looked & ~leaves & is_outside(first.f, allowed);
        in = kdk_select(here, a.at, in);
        out = kdk_select(here, first.at, out);
        leaves |= here;
        a = b;
    }
    if (!kdk_any(leaves)) return false;
    REPEAT_WHILE(KDK_MANTISSA_BITS + 1, leaves)
    {
        const reading middle = read_at(&gauge, 0.5 * (in + out));
        const kdk_mask has_left = is_outside(middle.f, allowed);
        in = kdk_select(has_left, in, middle.at);
        out = kdk_select(has_left, middle.at, out);
    }
    kdk_store(fraction, i, kdk_min(kdk_load(fraction, i), out));
    return true;
}

#endif
