/* Arranges a formula as one would write a law by hand. All the powers of a sum share one root and one
 * division, a product joins the sum that takes it, and arithmetic on the time stays in double. */
#include "core/formula/formula.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MULTIPLIED = 64, DEEPEST_ANGLE = 32 };

typedef struct {
    node_id real, wide; /* the second only if it does not change with the state */
    bool grows;         /* it is arithmetic on the time */
    uint8_t waves;      /* bits: its sine is needed, and its cosine */
} lowered;

typedef struct {
    graph *g;
    const graph *from;
    const uint32_t *uses;
    lowered *of;
} lowering;

static node_id whole_power(graph *g, node_id base, int exponent) /* NOLINT(misc-no-recursion): it halves */
{
    if (exponent <= 1) return base;
    const node_id half = whole_power(g, base, exponent / 2), square = OF2(MULTIPLY, half, half);
    return exponent % 2 ? OF2(MULTIPLY, square, base) : square;
}

/* The least of 1, 2 and 3 whose product with a power's exponent is whole; or 0. */
static int denominator_of(const graph *g, const node *own)
{
    if (own->operation != KDK_OP_POW || !is_constant(g, own->operands[1])) return 0;
    const double exponent = g->nodes[own->operands[1]].constant;
    for (int below = 1; below <= 3; below++)
        if (is_whole(below * exponent) && fabs(exponent) > 0.25 && fabs(below * exponent) <= MOST_MULTIPLIED)
            return below;
    return 0;
}

static node_id rational_power(graph *g, node_id base, double exponent, int below)
{
    const int above = (int)(fabs(exponent * below) + 0.5);
    const node_id root = below == 1 ? base : below == 2 ? OF(SQRT, base) : OF(CBRT, base);
    if (exponent < 0)
        return whole_power(g, OF2(DIVIDE, kdki_constant(g, node_at(g, base).type, 1), root), above);
    if (below == 1 || above < below) return whole_power(g, root, above);
    const node_id whole = whole_power(g, base, above / below);
    return OF2(MULTIPLY, whole, whole_power(g, root, above % below));
}

/* The same operation on operands that have been lowered. */
static node_id on_operands(const lowering *self, const node *own, node_type type)
{
    graph *g = self->g;
    node_id operands[3];
    for (int k = 0; k < 3; k++)
        operands[k] = type == WIDE ? self->of[own->operands[k]].wide : self->of[own->operands[k]].real;
    const int below = denominator_of(self->from, own);
    if (below) return rational_power(g, operands[0], self->from->nodes[own->operands[1]].constant, below);
    if (own->operands[0]) return kdki_apply(g, own->operation, operands[0], operands[1], operands[2]);
    node leaf = *own;
    if (own->type == REAL) leaf.type = type;
    return kdki_add_node(g, leaf);
}

/* The part of an angle that grows with the time, and the rest. Either may be 0. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded */
static lowered split_angle(const lowering *self, node_id n, int depth)
{
    graph *g = self->g;
    const node *own = &self->from->nodes[n];
    const lowered whole = {.real = self->of[n].real};
    const int operation = own->operation;
    if (self->of[n].grows) return (lowered){.wide = self->of[n].wide};
    if (depth == DEEPEST_ANGLE || own->varies < WITH_TIME) return whole;
    if (operation == KDK_OP_NEGATE ||
        (operation == KDK_OP_MULTIPLY && self->from->nodes[own->operands[0]].varies < WITH_TIME)) {
        const bool negates = operation == KDK_OP_NEGATE;
        const lowered a = split_angle(self, own->operands[!negates], depth + 1),
                      by = self->of[own->operands[0]];
        if (!a.wide) return whole;
        const node_id wide = negates ? OF(NEGATE, a.wide) : OF2(MULTIPLY, by.wide, a.wide);
        return (lowered){.wide = wide,
                         .real = !a.real   ? 0
                                 : negates ? OF(NEGATE, a.real)
                                           : OF2(MULTIPLY, by.real, a.real)};
    }
    if (operation != KDK_OP_ADD && operation != KDK_OP_SUBTRACT) return whole;
    const lowered a = split_angle(self, own->operands[0], depth + 1),
                  b = split_angle(self, own->operands[1], depth + 1);
    if (!a.wide && !b.wide) return whole;
    node_id parts[2][2] = {{a.wide, b.wide}, {a.real, b.real}};
    for (int i = 0; i < 2; i++)
        if (parts[i][1])
            parts[i][0] = parts[i][0]               ? kdki_apply(g, operation, parts[i][0], parts[i][1], 0)
                          : operation == KDK_OP_ADD ? parts[i][1]
                                                    : OF(NEGATE, parts[i][1]);
    return (lowered){.wide = parts[0][0], .real = parts[1][0]};
}

/* As in kx − ωt, what grows is reduced before it is rounded. */
static node_id lower_wave(const lowering *self, const node *own)
{
    graph *g = self->g;
    const lowered parts = split_angle(self, own->operands[0], 0);
    node_id angle = parts.real;
    if (parts.wide) angle = kdki_add_node(g, (node){KDK_OP_REDUCE_ANGLE, REAL, .operands = {parts.wide}});
    if (parts.wide && parts.real) angle = OF2(ADD, angle, parts.real);
    if (self->of[own->operands[0]].waves != 3) return kdki_apply(g, own->operation, angle, 0, 0);
    return kdki_add_node(
        g, (node){KDK_OP_SINCOS, REAL, .operands = {angle}, .detail = own->operation == KDK_OP_COS});
}

/* Gives 0 unless an operand is a product that nothing else takes. */
static node_id fuse(const lowering *self, const node *own)
{
    graph *g = self->g;
    for (int k = 1; k >= (own->operation == KDK_OP_SUBTRACT); k--) {
        node product = node_at(g, self->of[own->operands[k]].real);
        if (self->uses[own->operands[k]] > 1 || product.operation != KDK_OP_MULTIPLY ||
            product.varies < WITH_STATE)
            continue;
        if (own->operation == KDK_OP_SUBTRACT) {
            if (node_at(g, product.operands[0]).varies == WITH_STATE) return 0;
            product.operands[0] = OF(NEGATE, product.operands[0]);
        }
        return kdki_apply(g, KDK_OP_FMA, product.operands[0], product.operands[1],
                          self->of[own->operands[!k]].real);
    }
    return 0;
}

static void lower_node(const lowering *self, node_id n)
{
    graph *g = self->g;
    const node *own = &self->from->nodes[n];
    const lowered a = self->of[own->operands[0]], b = self->of[own->operands[1]];
    const int operation = own->operation;
    lowered *made = &self->of[n];
    const bool is_arithmetic = own->type == REAL && own->varies < WITH_STATE &&
                               (operation <= KDK_OP_NEGATE || denominator_of(self->from, own) == 1);
    made->grows = is_arithmetic && (a.grows || b.grows || is_input(own, KDK_IN_TIME));
    if (is_arithmetic) made->wide = on_operands(self, own, WIDE);
    if (made->grows) {
        made->real = kdki_convert(g, REAL, made->wide);
    } else if (operation == KDK_OP_SIN || operation == KDK_OP_COS) {
        made->real = lower_wave(self, own);
    } else if (kdki_operations[operation].facts.compares && own->varies < WITH_STATE &&
               (a.grows || b.grows)) {
        const node_id gap = kdki_convert(g, REAL, OF2(SUBTRACT, a.wide, b.wide));
        made->real = kdki_apply(g, operation, gap, NUMBER(0), 0);
    } else if (operation == KDK_OP_ADD || operation == KDK_OP_SUBTRACT) {
        made->real = fuse(self, own);
    }
    if (!made->real) made->real = on_operands(self, own, REAL);
    if (!is_arithmetic && own->varies < WITH_STATE) made->wide = kdki_convert(g, WIDE, made->real);
}

static int compare(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Each value waits for the first part of the gradient that needs it, so a long sum is worked off term by
 * term, in a few registers. An item has that part above, and the node below. */
static void schedule(const graph *from, const uint32_t *uses, node_id derived, uint64_t *order)
{
    FOR_NODES(n, from) order[n] = n < derived ? from->count : n;
    for (node_id n = from->count; n-- > 1;) {
        for (int k = 0; uses[n] && k < 3; k++) {
            uint64_t *needed = &order[from->nodes[n].operands[k]];
            if (order[n] < *needed) *needed = order[n];
        }
        order[n] = order[n] << 32 | n;
    }
    qsort(order, from->count, sizeof *order, compare);
}

kdk_status kdki_lower(graph *g, const graph *from, const node_id *outputs, size_t count, node_id derived)
{
    OWNED graph all;
    kdki_start_like(&all, from);
    SCRATCH uint32_t *uses = kdki_per_node(from, sizeof *uses, &all);
    SCRATCH uint64_t *order = kdki_per_node(from, sizeof *order, &all);
    SCRATCH lowered *of = kdki_per_node(from, sizeof *of, &all);
    if (!uses || !order || !of || all.failure) return kdki_graph_status(&all);
    kdki_count_uses(from, outputs, count, uses);
    FOR_NODES(n, from) {
        const node *own = &from->nodes[n];
        if (uses[n])
            of[own->operands[0]].waves |= (own->operation == KDK_OP_SIN) | (own->operation == KDK_OP_COS)
                                                                               << 1;
    }
    schedule(from, uses, derived, order);
    FOR_NODES(i, from)
        if (uses[(node_id)order[i]]) lower_node(&(lowering){&all, from, uses, of}, (node_id)order[i]);
    for (size_t i = 0; i < count; i++) all.outputs[i] = of[outputs[i]].real;
    return kdki_extract(g, &all, all.outputs, count, 0);
}
