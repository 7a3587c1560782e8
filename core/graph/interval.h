/* Interval arithmetic, as nodes of a graph. It rounds to nearest, since it only steers the length of steps.
 */
#pragma once

#include "core/graph/algebra.h"

/* For a mask, where it holds for certain and where it may. */
typedef struct {
    node_id low, high;
} range;

static inline range rising(graph *g, const node *own, range a)
{
    return (range){kdki_apply(g, own->operation, a.low, 0, 0), kdki_apply(g, own->operation, a.high, 0, 0)};
}

static inline range reversed(range a)
{
    return (range){a.high, a.low};
}

static inline range hull(graph *g, node_id a, node_id b)
{
    return (range){OF2(MIN, a, b), OF2(MAX, a, b)};
}

static inline range range_union(graph *g, range a, range b)
{
    return (range){OF2(MIN, a.low, b.low), OF2(MAX, a.high, b.high)};
}

static inline range at_least(graph *g, range a, double least)
{
    return (range){OF2(MAX, a.low, NUMBER(least)), OF2(MAX, a.high, NUMBER(least))};
}

static inline range within(graph *g, range a, double most)
{
    a = at_least(g, a, -most);
    return (range){OF2(MIN, a.low, NUMBER(most)), OF2(MIN, a.high, NUMBER(most))};
}

static inline range magnitude(graph *g, range a)
{
    return (range){OF2(MAX, OF2(MAX, a.low, NEGATED(a.high)), NUMBER(0)), OF2(MAX, NEGATED(a.low), a.high)};
}

static inline node_id holds_zero(graph *g, range a)
{
    return BOTH(OF2(AT_MOST, a.low, NUMBER(0)), OF2(AT_MOST, NUMBER(0), a.high));
}

static inline range range_sum(graph *g, range a, range b)
{
    return (range){PLUS(a.low, b.low), PLUS(a.high, b.high)};
}

static inline range range_difference(graph *g, range a, range b)
{
    return (range){MINUS(a.low, b.high), MINUS(a.high, b.low)};
}

static inline range range_product(graph *g, const node *own, range a, range b)
{
    if (own->operands[0] == own->operands[1]) {
        a = magnitude(g, a);
        return (range){TIMES(a.low, a.low), TIMES(a.high, a.high)};
    }
    return range_union(g, hull(g, TIMES(a.low, b.low), TIMES(a.low, b.high)),
                       hull(g, TIMES(a.high, b.low), TIMES(a.high, b.high)));
}

/* Of a sine or a cosine, whose slope and curvature are at most 1. */
static inline range wave(graph *g, kdk_operation which, range a)
{
    const node_id width = MINUS(a.high, a.low), bulge = SCALED(0.125, TIMES(width, width));
    const range ends = hull(g, kdki_apply(g, which, a.low, 0, 0), kdki_apply(g, which, a.high, 0, 0));
    return within(g, (range){MINUS(ends.low, bulge), PLUS(ends.high, bulge)}, 1);
}

static inline range unless(graph *g, node_id is_unknown, range a)
{
    return (range){SELECT(is_unknown, NUMBER(-__builtin_inf()), a.low),
                   SELECT(is_unknown, NUMBER(__builtin_inf()), a.high)};
}
