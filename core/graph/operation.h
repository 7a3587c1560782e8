/* All that the passes know of an operation. Each has a file in operations/: see all.h there. */
#pragma once

#include "core/graph/graph.h"

/* How its physical dimension follows from its operands'. */
typedef enum {
    OF_PURE_NUMBERS,
    LIKE_OPERANDS, /* which must agree */
    OF_RATIO,      /* they must agree, and it has none */
    OF_PRODUCT,
    OF_QUOTIENT,
    OF_POWER
} dimension_rule;

/* How its power of the distance does, far from any feature. */
typedef enum { BOUNDED, AS_SUM, AS_PRODUCT, AS_FMA, AS_QUOTIENT, AS_POWER, AS_WAVE } growth_rule;

typedef struct {
    const char *name; /* in formulas, in OpenCL, and after kdk_ in a law */
    int operands;
    const char *form; /* or else in C, with a $ for each operand */
    dimension_rule dimension;
    growth_rule growth;
    double power;   /* of a root */
    bool compares;  /* it gives a mask */
    bool switches;  /* where its first operand passes the second, or else 0 */
    bool is_linear; /* in each operand, so an infinite one is no special case */
    bool is_sleefs; /* so a GPU's has other bits */
    bool overflows; /* at a moderate argument */
    double onset;   /* it is as good as flat, or straight in its logarithm, where |argument| is larger */
} operation_facts;

/* The rules see operands of the lanes' width, whatever the node's type. */
typedef struct {
    node own;
    node_id a, b, c, self;
} call;

/* For a mask, where it holds for certain and where it may. */
typedef struct {
    node_id low, high;
} range;

typedef struct {
    operation_facts facts;
    /* The derivative by operand k, or 0; and the mask where that operand counts, or 0 for everywhere. */
    node_id (*slope)(graph *g, const call *at, int k);
    node_id (*gate)(graph *g, const call *at, int k);
    /* Its range, from those of its operands. */
    range (*bounds)(graph *g, const node *own, range a, range b, range c);
    /* If it has several results. */
    uint32_t (*part_count)(const kdk_lookup *lookup);
} operation;

extern const operation kdki_operations[KDK_OPERATION_COUNT];

/* An operation's value in float64, with the lanes' bits. A mask is 0 or 1. */
double kdki_fold(kdk_operation which, node_type type, const double operands[3]);

/* A table's derivative has its table and its kind above, and below the orders by axis, in base 4, and the
 * value's number. */
#define DERIVATIVE_DETAIL(table, is_linear, orders, value)                                                   \
    KDK_DETAIL((table) | (is_linear) << 8, (orders) << 8 | (value))

static inline const kdk_lookup *table_of(const kdk_lookup *const *tables, uint32_t detail)
{
    return tables[kind_of(detail) % KDK_MAX_TABLES];
}

/* For a switch over the VALUE lines. */
#define CODE(operation, type) (3 * (int)(operation) + (int)(type))
#define TYPE_real REAL
#define TYPE_wide WIDE
#define TYPE_mask MASK
