/* r² must not go through a root, whose slope at 0 is infinite, nor log cosh through an overflow. */
#include "core/formula/formula.h"

#include <math.h>

typedef struct {
    node_id base;
    double exponent;
} power;

static power as_power(const graph *g, node_id a)
{
    const node own = node_at(g, a);
    if (own.operation != KDK_OP_POW || !is_constant(g, own.operands[1])) return (power){a, 1};
    return (power){own.operands[0], g->nodes[own.operands[1]].constant};
}

static bool is_root(power own)
{
    return is_whole(own.exponent + 0.5);
}

node_id kdki_product(graph *g, node_id a, node_id b)
{
    node_id factors[2];
    const power first = as_power(g, kdki_split_factor(g, a, &factors[0]));
    const power second = as_power(g, kdki_split_factor(g, b, &factors[1]));
    if (first.base != second.base || is_constant(g, first.base)) return TIMES(a, b);
    const node_id both = kdki_power(g, first.base, NUMBER(first.exponent + second.exponent));
    return TIMES(TIMES(factors[0], factors[1]), both);
}

node_id kdki_raise(graph *g, node_id a, node_id exponent)
{
    if (!is_constant(g, exponent) || is_constant(g, a)) {
        return is_number(g, exponent, -1) ? RECIPROCAL(a) : kdki_power(g, a, exponent);
    }
    const double outer = g->nodes[exponent].constant;
    node_id factor;
    const power inner = as_power(g, kdki_split_factor(g, a, &factor));
    if (is_number(g, factor, 1)) {
        if (is_whole(outer) || is_root(inner))
            return kdki_power(g, inner.base, NUMBER(inner.exponent * outer));
        if (inner.exponent == 2 && outer == 0.5) return OF(ABS, inner.base);
    } else if (is_root(inner) && is_whole(outer / 2)) {
        const node_id square = kdki_product(g, factor, factor);
        return kdki_power(g, TIMES(square, kdki_power(g, inner.base, NUMBER(2 * inner.exponent))),
                          NUMBER(outer / 2));
    }
    return kdki_power(g, a, exponent);
}

/* The logarithm of a magnitude, for where an exponential in it is huge. */
static node_id far_logarithm(graph *g, node_id a, int depth) /* NOLINT(misc-no-recursion): bounded */
{
    const node own = node_at(g, a);
    const node_id first = own.operands[0], second = own.operands[1];
    switch (own.may_overflow && depth < 12 ? own.operation : KDK_OP_INPUT) {
    case KDK_OP_EXP:
    case KDK_OP_EXPM1: return first;
    case KDK_OP_COSH:
    case KDK_OP_SINH: return MINUS(OF(ABS, first), NUMBER(M_LN2));
    case KDK_OP_POW: return TIMES(second, far_logarithm(g, first, depth + 1));
    case KDK_OP_MULTIPLY:
    case KDK_OP_ADD:
    case KDK_OP_SUBTRACT: {
        const node_id p = far_logarithm(g, first, depth + 1), q = far_logarithm(g, second, depth + 1);
        if (own.operation == KDK_OP_MULTIPLY) return PLUS(p, q);
        const node_id rises = OF2(LESS, p, q), high = SELECT(rises, q, p);
        const node_id rest = OF(EXP, MINUS(SELECT(rises, p, q), high));
        return PLUS(high, OF(INLINE_LOG1P, own.operation == KDK_OP_ADD ? rest : NEGATED(rest)));
    }
    default: return OF(INLINE_LOG, OF(ABS, a));
    }
}

node_id kdki_logarithm(graph *g, node_id a)
{
    const node own = node_at(g, a);
    if (own.operation == KDK_OP_EXP) return own.operands[0];
    const int one = is_number(g, own.operands[1], 1);
    const bool adds_one = own.operation == KDK_OP_ADD && is_number(g, own.operands[one], 1);
    const node_id plain = adds_one ? OF(INLINE_LOG1P, own.operands[!one]) : OF(INLINE_LOG, a);
    if (!own.may_overflow) return plain;
    const node_id is_huge = OF2(LESS, NUMBER(1e30), a);
    return SELECT(is_huge, far_logarithm(g, a, 0), plain);
}
