/* How each operation differentiates, and how it is bounded. */
#pragma once

#include "core/graph/interval.h"

/* The rules see operands of the lanes' width, whatever the node's type. */
typedef struct {
    node own;
    node_id a, b, c, self;
} call;

typedef struct {
    /* The derivative by operand k, or 0; and the mask where that operand counts, or 0 for everywhere. */
    node_id (*slope)(graph *g, const call *at, int k);
    node_id (*gate)(graph *g, const call *at, int k);
    /* Its range, from those of its operands. */
    range (*bounds)(graph *g, const node *own, range a, range b, range c);
} operation_rules;

extern const operation_rules kdki_rules[KDK_OPERATION_COUNT];
