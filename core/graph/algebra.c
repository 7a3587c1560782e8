#include "algebra.h"

#include <math.h>

node_id kdki_constant(graph *g, node_type type, double value)
{
    return kdki_add_node(g, (node){KDK_OP_CONSTANT, type, .constant = value});
}

node_id kdki_input(graph *g, node_type type, kdk_input input, uint32_t index)
{
    return kdki_add_node(g, (node){KDK_OP_INPUT, type, .detail = KDK_DETAIL(input, index)});
}

node_id kdki_apply(graph *g, kdk_operation which, node_id a, node_id b, node_id c)
{
    const node own = {which, kdki_operations[which].facts.compares ? MASK : node_at(g, b ? b : a).type,
                      .operands = {a, b, c}};
    if ((which == KDK_OP_MIN || which == KDK_OP_MAX) && a == b) return a;
    double values[3];
    for (int k = 0; k < 3; k++) {
        if (own.operands[k] && !is_constant(g, own.operands[k])) return kdki_add_node(g, own);
        values[k] = node_at(g, own.operands[k]).constant;
    }
    g->has_folded_function |= kdki_operations[which].facts.is_sleefs;
    return kdki_constant(g, own.type, kdki_fold(which, own.type, values));
}

node_id kdki_convert(graph *g, node_type type, node_id a)
{
    const node own = node_at(g, a);
    if (!a || own.type == type || own.type == MASK) return a;
    if (is_constant(g, a)) return kdki_constant(g, type, own.constant);
    return kdki_add_node(g, (node){KDK_OP_CONVERT, type, .operands = {a}});
}

/* What a negates, or 0. */
static node_id opposite(const graph *g, node_id a)
{
    return node_at(g, a).operation == KDK_OP_NEGATE ? g->nodes[a].operands[0] : 0;
}

node_id kdki_plus(graph *g, node_id a, node_id b)
{
    if (is_number(g, a, 0) || is_number(g, b, 0)) return is_number(g, a, 0) ? b : a;
    if (opposite(g, b)) return OF2(SUBTRACT, a, opposite(g, b));
    return opposite(g, a) ? OF2(SUBTRACT, b, opposite(g, a)) : OF2(ADD, a, b);
}

node_id kdki_minus(graph *g, node_id a, node_id b)
{
    if (is_number(g, a, 0) || is_number(g, b, 0)) return is_number(g, b, 0) ? a : NEGATED(b);
    return opposite(g, b) ? OF2(ADD, a, opposite(g, b)) : OF2(SUBTRACT, a, b);
}

node_id kdki_split_factor(graph *g, node_id a, node_id *factor)
{
    const node own = node_at(g, a);
    const bool has_factor =
        own.operation == KDK_OP_MULTIPLY && node_at(g, own.operands[0]).varies < own.varies;
    *factor = has_factor ? own.operands[0] : NUMBER(opposite(g, a) ? -1 : 1);
    return has_factor ? own.operands[1] : opposite(g, a) ? own.operands[0] : a;
}

node_id kdki_times(graph *g, node_id a, node_id b) /* NOLINT(misc-no-recursion): once for each variation */
{
    if (node_at(g, a).varies > node_at(g, b).varies) return kdki_times(g, b, a);
    if (is_number(g, a, 0) || is_number(g, b, 1)) return a;
    if (is_number(g, a, 1)) return b;
    if (node_at(g, a).varies < node_at(g, b).varies) {
        node_id factor;
        b = kdki_split_factor(g, b, &factor);
        if (!is_number(g, factor, 1)) a = kdki_times(g, a, factor);
        if (is_number(g, a, 1)) return b;
    }
    return is_number(g, a, -1) ? OF(NEGATE, b) : OF2(MULTIPLY, a, b);
}

node_id kdki_power(graph *g, node_id a, node_id exponent)
{
    if (is_number(g, exponent, 0)) return NUMBER(1);
    return is_number(g, exponent, 1) ? a : OF2(POW, a, exponent);
}

node_id kdki_choose_node(graph *g, node_id mask, node_id a, node_id b)
{
    if (is_constant(g, mask) || a == b) return is_number(g, mask, 0) ? b : a;
    return kdki_apply(g, KDK_OP_SELECT, mask, a, b);
}

node_id kdki_join(graph *g, kdk_operation which, node_id a, node_id b)
{
    const double idle = which == KDK_OP_AND;
    if (is_constant(g, a) || a == b) return is_number(g, a, idle) ? b : a;
    if (is_constant(g, b)) return is_number(g, b, idle) ? a : b;
    return kdki_apply(g, which, a, b, 0);
}

typedef struct {
    const graph *from;
    uint32_t *uses;
    node_id *map;
    bool *has_reciprocal;
} fusion;

/* The operand of a sum that is a product of its own, or −1. */
static int fused_operand(const fusion *self, const node *own)
{
    for (int k = 0; own->operation == KDK_OP_ADD && own->type == REAL && k < 2; k++) {
        const node *term = &self->from->nodes[own->operands[k]];
        if (term->operation == KDK_OP_MULTIPLY && self->uses[own->operands[k]] == 1 &&
            term->varies == own->varies)
            return k;
    }
    return -1;
}

static node_id fuse_node(graph *g, const fusion *self, const node *own)
{
    const node_id *map = self->map;
    const int k = fused_operand(self, own);
    if (k >= 0) {
        const node_id *factors = self->from->nodes[own->operands[k]].operands;
        return kdki_apply(g, KDK_OP_FMA, map[factors[0]], map[factors[1]], map[own->operands[1 - k]]);
    }
    if (own->operation == KDK_OP_DIVIDE && self->has_reciprocal[own->operands[1]] &&
        !is_number(self->from, own->operands[0], 1))
        return OF2(MULTIPLY, map[own->operands[0]], RECIPROCAL(map[own->operands[1]]));
    return kdki_copy_node(g, own, map);
}

void kdki_fuse(graph *g, const graph *from, const node_id *outputs, size_t count)
{
    kdki_start_like(g, from);
    SCRATCH uint32_t *uses = kdki_per_node(from, sizeof *uses, g);
    SCRATCH node_id *map = kdki_per_node(from, sizeof *map, g);
    SCRATCH bool *has_reciprocal = kdki_per_node(from, sizeof *has_reciprocal, g);
    if (g->failure) return;
    kdki_count_uses(from, outputs, count, uses);
    FOR_NODES(n, from) {
        const node *own = &from->nodes[n];
        if (uses[n] && own->operation == KDK_OP_DIVIDE && own->type == REAL &&
            is_number(from, own->operands[0], 1))
            has_reciprocal[own->operands[1]] = true;
    }
    FOR_NODES(n, from)
        if (uses[n]) map[n] = fuse_node(g, &(fusion){from, uses, map, has_reciprocal}, &from->nodes[n]);
    for (size_t i = 0; i < count; i++) g->outputs[i] = map[outputs[i]];
}
