/* Finds every root of an event's function along one vector of steps. A step is halved until the function's
 * Chebyshev series on each piece shows that it has no root there, or is monotonic (Boyd 2014, Solving
 * Transcendental Equations). That is certain for a polynomial up to the series' degree, as a column is. */
#pragma once

#include "core/events/dense_output.h"

#define NOWHERE 2 /* as a fraction of a step */
#define NARROWEST_PIECE (64 * LANE_EPSILON)
#define CROWDED_STEP                                                                                         \
    "a step held more events or bounces than can be followed, so some are missing; use shorter steps"

enum { DEGREE = 8, MOST_PIECES = 4096, TRUSTED_SECANTS = 12, MOST_SECANTS = 4 * KDK_MANTISSA_BITS };

typedef struct {
    dense_output path;
    tile *watched;
    size_t *lanes; /* there, of each queued step */
    /* For one vector. */
    frame_rows framed;
    axes values;
    double *time;
} root_search;

/* The function at a fraction of the step. */
typedef struct {
    kdk_real at, g;
} node;

KDK_INLINE node choose(kdk_mask mask, node a, node b)
{
    return (node){kdk_select(mask, a.at, b.at), kdk_select(mask, a.g, b.g)};
}

/* The state there, in the event's frame. Only the variables from `first` to `end` are read. */
KDK_INLINE step_end state_at(const root_search *self, const bound_event *event, size_t i, kdk_real fraction,
                             int first, int end)
{
    const dense_output *path = &self->path;
    read_dense_output(path, i, fraction, first, end);
    if (event->law || has_frame(event)) store_wide(self->time, 0, time_at(path, i, fraction));
    return to_frame(path->tile, event, end_in(path, path->state), (kdk_operand){self->time, true},
                    (lane_range){i, KDK_LANES}, &self->framed);
}

static kdk_real function_at(const root_search *self, const bound_event *event, size_t i, kdk_real fraction)
{
    const dense_output *path = &self->path;
    const bool is_column = event->zero.kind == COLUMN_EVENT && !has_frame(event);
    const bool is_radius = event->zero.kind == RADIUS_EVENT && !has_frame(event);
    const int first = is_column ? event->zero.variable : 0;
    const step_end state = state_at(self, event, i, fraction, first,
                                    is_column   ? first + 1
                                    : is_radius ? path->axes
                                                : path->variables);
    if (!event->law) return function_of(&event->zero, &state, axes_of(event, path->axes), 0);
    call_event_law(path->tile, event, state, (kdk_operand){self->time, true}, KDK_LANES, self->values);
    return kdk_load(*self->values, 0);
}

/* What the rounding of the state does to the function, where that was last taken. */
KDK_INLINE kdk_real noise_of(const root_search *self, const bound_event *event, size_t i)
{
    const dense_output *path = &self->path;
    const int axes = path->axes, variable = event->zero.variable;
    if (event->law) return kdk_splat(0);
    if (event->zero.kind == COLUMN_EVENT) {
        const int first = event->turns ? variable - variable % axes : variable,
                  count = event->turns ? axes : 1;
        return LANE_EPSILON *
               (size_of(path->start + first, count, i) + size_of(path->state + first, count, 0));
    }
    const kdk_real x = size_of(path->start, axes, i) + size_of(path->state, axes, 0);
    const step_end seen = has_frame(event) ? (step_end){self->framed.x, self->framed.v, self->framed.v}
                                           : end_in(path, path->state);
    return (4 * LANE_EPSILON) * x *
           size_of(event->zero.kind == RADIUS_EVENT ? seen.x : seen.rate, axes_of(event, axes), 0);
}

/* cos(kπ/8) */
KDK_INLINE kdk_scalar cosine(int k)
{
    static const double quarter[] = {1, 0.9238795325112867, 0.7071067811865476, 0.3826834323650898, 0};
    k = k % 16 > 8 ? 16 - k % 16 : k % 16;
    return KDK_C(k > 4 ? -quarter[8 - k] : quarter[k]);
}

/* From the first node to `end`. A plain column's are read side by side, since each is a chain of sums. */
KDK_INLINE void fill_nodes(const root_search *self, const bound_event *event, size_t i, kdk_real end,
                           node nodes[DEGREE + 1])
{
    const dense_output *path = &self->path;
    const int variable = event->zero.variable;
    const bool is_plain = event->zero.kind == COLUMN_EVENT && !has_frame(event) && !path->has_orbits;
    const kdk_real from = nodes[0].at;
#pragma GCC unroll 8
    for (int j = 1; j <= DEGREE; j++)
        nodes[j].at = j < DEGREE ? kdk_fma(end - from, kdk_splat((1 - cosine(j)) / 2), from) : end;
    for (int j = 1; is_plain && j < DEGREE; j++)
        nodes[j].g = variable_at(path, variable, i, nodes[j].at) - level_of(&event->zero);
    for (int j = is_plain ? DEGREE : 1; j <= DEGREE; j++)
        nodes[j].g = function_at(self, event, i, nodes[j].at);
}

/* The lanes in which the function may have more roots than the ends show. The last terms count several times,
 * for those that are left out, and |Tₖ′| is at most k². */
KDK_INLINE kdk_mask may_hide_roots(const node nodes[DEGREE + 1], kdk_real noise)
{
    kdk_real size[DEGREE + 1], swing = kdk_splat(0), slope = swing;
#pragma GCC unroll 9
    for (int k = 0; k <= DEGREE; k++) {
        kdk_real sum = cosine(k * DEGREE / 2) * nodes[DEGREE / 2].g;
#pragma GCC unroll 4
        for (int j = 0; j < DEGREE / 2; j++) {
            const kdk_real pair = k % 2 ? nodes[j].g - nodes[DEGREE - j].g : nodes[j].g + nodes[DEGREE - j].g;
            sum = kdk_fma(pair, kdk_splat(j ? cosine(k * j) : KDK_C(0.5)), sum);
        }
        size[k] = kdk_abs(sum) * (KDK_C(k % DEGREE ? 2 : 1) / DEGREE);
        const kdk_scalar weight = k < DEGREE - 1 ? 1 : 4;
        if (k > 0) swing += weight * size[k];
        if (k > 1) slope += (weight * KDK_C(k * k)) * kdk_max(size[k] - noise, kdk_splat(0));
    }
    return (size[0] <= swing) & (size[1] < slope);
}

/* `side` is the sign that the function comes from. A body may be on a boundary without having met it. */
KDK_INLINE kdk_mask is_past(const bound_event *event, kdk_real side, kdk_real g)
{
    return event->is_boundary ? side * g < 0 : side * g <= 0;
}

/* The first two nodes between which the function has passed zero. */
KDK_INLINE void bracket(const bound_event *event, kdk_real side, const node nodes[DEGREE + 1], node ends[2])
{
    ends[0] = nodes[DEGREE - 1];
    ends[1] = nodes[DEGREE];
    for (int j = DEGREE - 1; j > 0; j--) {
        const kdk_mask is_earlier = is_past(event, side, nodes[j].g);
        ends[0] = choose(is_earlier, nodes[j - 1], ends[0]);
        ends[1] = choose(is_earlier, nodes[j], ends[1]);
    }
}

/* By secants, and by halving where they fail. The error after a secant is about the product of the last two
 * moves, so a lane is done before it has seen that. */
KDK_INLINE kdk_real refine_root(const root_search *self, const bound_event *event, size_t i, kdk_mask open,
                                kdk_real side, const node ends[2], kdk_scalar error)
{
    node older = ends[0], newer = ends[1];
    const kdk_real digit = kdk_abs(kdk_splat(LANE_EPSILON * level_of(&event->zero)));
    kdk_real low = older.at, high = newer.at, root = kdk_select(older.g == 0, low, high),
             secants = kdk_splat(0);
    open &= (older.g != 0) & (newer.g != 0);
    REPEAT_WHILE(MOST_SECANTS, open)
    {
        const kdk_real moved = newer.at - older.at, move = newer.g * moved / (older.g - newer.g);
        const kdk_real secant = newer.at + move;
        const kdk_mask is_inside = (secant >= low) & (secant <= high), is_due = secants > TRUSTED_SECANTS;
        const kdk_mask settles = is_inside & (kdk_abs(move * moved) <= error * high * high) &
                                 (16 * kdk_abs(move) <= kdk_abs(moved));
        root =
            kdk_select(open, kdk_select(settles | (is_inside & ~is_due), secant, 0.5 * (low + high)), root);
        secants += kdk_select(is_due, kdk_splat(-1), kdk_splat(1));
        open &= ~settles & (high - low > 2 * LANE_EPSILON * high);
        IF_ANY(open)
        {
            older = newer;
            newer = (node){root, function_at(self, event, i, root)};
            high = kdk_select(is_past(event, side, newer.g), root, high);
            low = kdk_select(is_past(event, side, newer.g), low, root);
            open &= kdk_abs(newer.g) > digit;
        }
    }
    return root;
}

/* Whether the function changes its sign there by a pole, or by a whole turn of an angle. */
KDK_INLINE kdk_mask is_break(const root_search *self, const bound_event *event, size_t i, kdk_real root)
{
    kdk_real across[2];
    for (int k = 0; k < 2; k++) {
        const kdk_scalar reach = k ? 0x1p-6F : 0x1p-12F;
        const kdk_real before = function_at(self, event, i, kdk_max(root - reach, kdk_splat(0)));
        across[k] = kdk_abs(function_at(self, event, i, kdk_min(root + reach, kdk_splat(1))) - before);
    }
    return (across[0] > 1.5 * across[1]) | ((across[0] > 0.75 * across[1]) & (across[0] > 3));
}

KDK_INLINE event_point point_in(const root_search *self, size_t i, kdk_mask where, kdk_real fraction)
{
    const dense_output *path = &self->path;
    return (event_point){self->watched,
                         self->lanes + i,
                         path->tile->owners + i,
                         where,
                         true,
                         end_in(path, path->state),
                         time_at(path, i, fraction),
                         kdk_load(path->dt, i),
                         kdk_splat(-INFINITY),
                         kdk_splat(INFINITY)};
}

KDK_INLINE turn_bounds queued_turn(const root_search *self, const bound_event *event, size_t i)
{
    const dense_output *path = &self->path;
    const step_end ends[] = {end_in(path, path->start), end_in(path, path->end)};
    return turn_in(event, event->zero.kind == RADIAL_EVENT, event->adapts, ends, kdk_load(path->dt, i),
                   path->axes, i);
}

static void record_at(const root_search *self, const bound_event *event, size_t i, kdk_mask where,
                      kdk_real fraction, bool is_root)
{
    event_point point = point_in(self, i, where, fraction);
    point.is_root = is_root;
    point.state = state_at(self, event, i, fraction, 0, self->path.variables);
    if (event->least || event->most) {
        const turn_bounds seen = queued_turn(self, event, i);
        point.low = seen.low;
        point.high = seen.high;
    }
    event->record(event->context, &point);
}

/* Goes from one fraction of the steps to another. It records each root, or for any other action gives the
 * first, or NOWHERE. No root's bits depend on `until`. */
static kdk_real find_roots(const root_search *self, const bound_event *event, size_t i, kdk_mask open,
                           kdk_real from, kdk_real until)
{
    const kdk_real direction = direction_in_run(event, kdk_load(self->path.dt, i));
    node low = {from, function_at(self, event, i, from)};
    /* A start on the surface is no crossing. A wall leaves a body there, but for rounding. */
    const kdk_mask is_off = kdk_abs(low.g) > 8 * noise_of(self, event, i);
    kdk_mask is_outside = {0};
    if (event->is_boundary) is_outside = direction * low.g > 0;
    low.g = kdk_select(is_outside | ((from > 0) & ~is_off), kdk_splat(0), low.g);
    is_outside &= is_off;

    const int parts = parts_of_step(event, self->path.has_series ? self->path.term_count : 0);
    kdk_real first = kdk_splat(NOWHERE), width = kdk_splat(1);
    open &= from < until;
    REPEAT_WHILE(MOST_PIECES, open)
    {
        if (self->path.has_orbits)
            width =
                kdk_min(width, kdk_max(longest_piece(&self->path, i, low.at), kdk_splat(NARROWEST_PIECE)));
        if (parts > 1) width = kdk_min(width, kdk_splat(KDK_C(2.001) / KDK_C(parts)));
        const kdk_real end = kdk_min(low.at + width, kdk_splat(1));
        node nodes[DEGREE + 1];
        nodes[0] = low;
        width = end - low.at;
        fill_nodes(self, event, i, end, nodes);
        const kdk_mask is_simple =
            ~may_hide_roots(nodes, noise_of(self, event, i)) | (width <= NARROWEST_PIECE);
        const kdk_real side = event->is_boundary ? -direction : with_sign_of(kdk_splat(1), low.g);
        kdk_mask found = open & is_simple & is_past(event, side, nodes[DEGREE].g) & (side * direction <= 0);
        found = event->is_boundary ? found | (open & is_outside) : found & (kdk_abs(low.g) > 0);
        IF_ANY(found)
        {
            node ends[2];
            bracket(event, side, nodes, ends);
            const kdk_real root =
                kdk_select(is_outside, from, refine_root(self, event, i, found, side, ends, LANE_EPSILON));
            found &= root <= until;
            if (event->law && event->law->has_breaks) found &= ~is_break(self, event, i, root);
            if (event->action == RECORD) record_at(self, event, i, found, root, true);
            first = kdk_select(found, root, first);
            if (event->action != RECORD || event->is_boundary) open &= ~found;
        }
        low = choose(is_simple, nodes[DEGREE], low);
        width = kdk_select(is_simple, 2 * width, 0.5 * width);
        open &= low.at < until;
    }
    warn_where(self->watched, open, CROWDED_STEP);
    return first;
}

/* Records the turns of steps that have just one, up to `until`, and gives the lanes that are left to search.
 */
static kdk_mask record_single_turns(const root_search *self, const bound_event *event, size_t i,
                                    kdk_mask open, kdk_real until)
{
    const dense_output *path = &self->path;
    const kdk_mask is_single = event->adapts ? open & queued_turn(self, event, i).turns_once : open;
    const step_end start = end_in(path, path->start), end = end_in(path, path->end);
    const node ends[] = {{kdk_splat(0), function_of(&event->zero, &start, path->axes, i)},
                         {kdk_splat(1), function_of(&event->zero, &end, path->axes, i)}};
    const kdk_real side = with_sign_of(kdk_splat(1), ends[0].g);
    const kdk_mask found = is_single & (until > 0) & is_past(event, side, ends[1].g) &
                           (kdk_abs(ends[0].g) > 0) &
                           (side * direction_in_run(event, kdk_load(path->dt, i)) <= 0);
    IF_ANY(found)
    {
        /* The error of an extreme is the square of its root's. */
        const kdk_scalar error = event->adapts ? KDK_BY_WIDTH(0x1p-12F, 0x1p-26) : LANE_EPSILON;
        const kdk_real root = refine_root(self, event, i, found, side, ends, error);
        record_at(self, event, i, found & (root <= until), root, true);
    }
    return open & ~is_single;
}
