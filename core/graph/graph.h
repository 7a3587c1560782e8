/* A law as data: a list of typed operations on named inputs. Operands come before their users, and equal
 * operations are one node. */
#pragma once

#include "core/base/memory.h"
#include "core/graph/operation.h"

/* A node's place in its graph. 0 is none. */
typedef uint32_t node_id;

/* What a value changes with. Each includes those before it. */
typedef enum { WITH_NOTHING, WITH_PARAMETERS, WITH_TIME, WITH_STATE } variation;

typedef struct {
    uint8_t operation, type, varies;
    bool may_overflow; /* it comes of an exponential */
    bool lacks_bounds; /* it comes of an operation that has no rule for those */
    node_id operands[3];
    node_id head;    /* of an operation with several results, the first of them */
    uint32_t detail; /* see KDK_DETAIL */
    double constant;
} node;

enum { MOST_NODES = 1 << 20 };

/* Zeroed, it is empty. Once it has failed every new node is 0, so a pass need only ask at its end. */
typedef struct graph {
    node *nodes;
    uint32_t count, room;
    node_id *buckets;
    node_id outputs[KDK_GRAPH_OUTPUTS];
    const kdk_lookup *tables[KDK_MAX_TABLES];
    kdk_status failure;
    bool has_folded_function; /* a constant is the value of one of SLEEF's */
} graph;

void kdki_free_graph(graph *g);
#define OWNED __attribute__((cleanup(kdki_free_graph)))
/* Leaves a message if the graph has failed. */
kdk_status kdki_graph_status(const graph *g);

/* Takes its operation, type, operands, detail and constant, and changes nothing in the arithmetic. */
node_id kdki_add_node(graph *g, node wanted);
/* That node of another graph, on the operands that `map` gives for its own. */
node_id kdki_copy_node(graph *g, const node *from, const node_id *map);
/* A zeroed item for each node, as SCRATCH. Without memory `blamed` fails, and it is NULL. */
void *kdki_per_node(const graph *g, size_t item_size, graph *blamed);
/* Adds to each node's count one for every use that those outputs make of it. */
void kdki_count_uses(const graph *g, const node_id *outputs, size_t count, uint32_t *uses);
/* Starts an empty graph that reads the same tables. */
void kdki_start_like(graph *g, const graph *other);
/* Fills an empty graph with what so many outputs need, as a trace of the compiled law at that width has it.
 */
kdk_status kdki_extract(graph *g, const graph *from, const node_id *outputs, size_t count, size_t width);

#define FOR_NODES(n, g)                                                                                      \
    for (node_id n = 1; (n) < (g)->count; (n)++) /* NOLINT(bugprone-macro-parentheses)                       \
                                                  */

/* By value, since the nodes move as the graph grows. */
static inline node node_at(const graph *g, node_id n)
{
    static const node none = {0};
    return n ? g->nodes[n] : none;
}

static inline bool is_constant(const graph *g, node_id n)
{
    return node_at(g, n).operation == KDK_OP_CONSTANT;
}

static inline bool is_number(const graph *g, node_id n, double value)
{
    return is_constant(g, n) && g->nodes[n].constant == value;
}

static inline bool is_input(const node *own, kdk_input input)
{
    return own->operation == KDK_OP_INPUT && kind_of(own->detail) == input;
}
