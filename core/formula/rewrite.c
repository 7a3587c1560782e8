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
    if (node_at(g, exponent).varies >= WITH_TIME) return OF(EXP, TIMES(OF(INLINE_LOG, a), exponent));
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

/* Its square and the reciprocal of that, which second derivatives take, are well within range. */
static node_id is_moderate(graph *g, node_id a)
{
    const node_id square = OF2(MULTIPLY, a, a);
    return IS_FINITE(OF2(MULTIPLY, square, square));
}

/* A number as its sign and the logarithm of its size, which does not overflow. */
typedef struct {
    node_id is_negative, logarithm;
} logarithmic;

static logarithmic logarithmic_sum(graph *g, logarithmic a, logarithmic b)
{
    const node_id rises = OF2(LESS, a.logarithm, b.logarithm), high = SELECT(rises, b.logarithm, a.logarithm);
    const node_id rest = OF(EXP, MINUS(SELECT(rises, a.logarithm, b.logarithm), high));
    const node_id change = SELECT(OF2(XOR, a.is_negative, b.is_negative), NEGATED(rest), rest);
    return (logarithmic){EITHER(BOTH(rises, b.is_negative), BOTH(OF(NOT, rises), a.is_negative)),
                         PLUS(high, OF(INLINE_LOG1P, change))};
}

static logarithmic as_logarithmic(graph *g, node_id a, int depth) /* NOLINT(misc-no-recursion): bounded */
{
    const node own = node_at(g, a);
    const node_id first = own.operands[0], second = own.operands[1];
    const int operation = own.may_overflow && depth < 12 ? own.operation : KDK_OP_INPUT;
    if (operation == KDK_OP_EXP) return (logarithmic){TRUTH(false), first};
    if (operation == KDK_OP_NEGATE) {
        const logarithmic p = as_logarithmic(g, first, depth + 1);
        return (logarithmic){OF(NOT, p.is_negative), p.logarithm};
    }
    if (operation == KDK_OP_MULTIPLY || operation == KDK_OP_ADD || operation == KDK_OP_SUBTRACT) {
        const logarithmic p = as_logarithmic(g, first, depth + 1);
        logarithmic q = as_logarithmic(g, second, depth + 1);
        if (operation == KDK_OP_SUBTRACT) q.is_negative = OF(NOT, q.is_negative);
        if (operation != KDK_OP_MULTIPLY) return logarithmic_sum(g, p, q);
        return (logarithmic){OF2(XOR, p.is_negative, q.is_negative), PLUS(p.logarithm, q.logarithm)};
    }
    const node_id is_negative = operation == KDK_OP_COSH ? TRUTH(false) : OF2(LESS, a, NUMBER(0));
    const node_id near = OF(INLINE_LOG, SELECT(is_negative, NEGATED(a), a));
    node_id far = near;
    if (operation == KDK_OP_POW && !node_at(g, second).may_overflow)
        far = TIMES(second, as_logarithmic(g, first, depth + 1).logarithm);
    if (operation == KDK_OP_EXPM1) far = first;
    if (operation == KDK_OP_COSH || operation == KDK_OP_SINH) far = MINUS(OF(ABS, first), NUMBER(M_LN2));
    return (logarithmic){is_negative, SELECT(is_moderate(g, a), near, far)};
}

node_id kdki_logarithm(graph *g, node_id a)
{
    const node own = node_at(g, a);
    if (own.operation == KDK_OP_EXP) return own.operands[0];
    const int one = is_number(g, own.operands[1], 1);
    const bool adds_one = own.operation == KDK_OP_ADD && is_number(g, own.operands[one], 1);
    const node_id plain = adds_one ? OF(INLINE_LOG1P, own.operands[!one]) : OF(INLINE_LOG, a);
    if (!own.may_overflow) return plain;
    const logarithmic far = as_logarithmic(g, a, 0);
    return SELECT(EITHER(is_moderate(g, a), far.is_negative), plain, far.logarithm);
}
