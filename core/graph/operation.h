/* What the passes know of an operation, but for its rules. Each has a file in operations/: see all.h there.
 */
#pragma once

#include "core/base/error.h"
#include "simd/recorder.h"

/* The lanes' width; a double in each lane; and what a comparison gives. */
typedef enum { REAL, WIDE, MASK } node_type;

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

typedef struct {
    operation_facts facts;
    bool has_bounds;
    uint32_t (*part_count)(const kdk_lookup *lookup); /* if it has several results */
} operation;

extern const operation kdki_operations[KDK_OPERATION_COUNT];

/* An operation's value in float64, with the lanes' bits. A mask is 0 or 1. */
double kdki_fold(kdk_operation which, node_type type, const double operands[3]);

/* A table's derivative has its table and its kind above, and below the orders by axis, in base 4, and the
 * value's number. */
#define DERIVATIVE_DETAIL(table, is_linear, orders, value)                                                   \
    KDK_DETAIL((table) | (is_linear) << 8, (orders) << 8 | (value))

static inline uint32_t kind_of(uint32_t detail)
{
    return detail >> 16;
}

static inline uint32_t index_of(uint32_t detail)
{
    return detail & 0xffff;
}

static inline const kdk_lookup *table_of(const kdk_lookup *const *tables, uint32_t detail)
{
    return tables[kind_of(detail) % KDK_MAX_TABLES];
}

/* For a switch over the VALUE lines. */
#define CODE(operation, type) (3 * (int)(operation) + (int)(type))
#define TYPE_real REAL
#define TYPE_wide WIDE
#define TYPE_mask MASK
