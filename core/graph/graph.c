#include "graph.h"

#include "core/base/mix.h"

#include <stdlib.h>
#include <string.h>

void kdki_free_graph(graph *g)
{
    free(g->nodes);
    free(g->buckets);
    *g = (graph){0};
}

kdk_status kdki_graph_status(const graph *g)
{
    if (g->failure == KDK_ERROR_MEMORY) return FAIL_MEMORY();
    return g->failure ? FAIL(g->failure, "the law takes more than %d operations", MOST_NODES) : KDK_OK;
}

static uint64_t bits_of(const node *own)
{
    uint64_t bits;
    memcpy(&bits, &own->constant, sizeof bits);
    return bits;
}

static bool are_equal(const node *a, const node *b)
{
    return a->operation == b->operation && a->type == b->type && a->detail == b->detail &&
           bits_of(a) == bits_of(b) && memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

/* That of an equal node, or else an empty one. There are twice as many as there is room for nodes. */
static node_id *bucket_of(const graph *g, const node *own)
{
    uint64_t hash = mix(bits_of(own) + own->operation + ((uint64_t)own->detail << 8));
    for (int k = 0; k < 3; k++) hash = mix(hash + own->operands[k]);
    for (;; hash++) {
        node_id *bucket = &g->buckets[hash & (2 * g->room - 1)];
        if (!*bucket || are_equal(&g->nodes[*bucket], own)) return bucket;
    }
}

static kdk_status grow(graph *g)
{
    const uint32_t room = g->room ? 2 * g->room : 128;
    if (room > MOST_NODES) return KDK_ERROR_RANGE;
    node *nodes = realloc(g->nodes, room * sizeof *nodes);
    if (nodes) g->nodes = nodes;
    node_id *buckets = nodes ? calloc(2 * (size_t)room, sizeof *buckets) : NULL;
    if (!buckets) return KDK_ERROR_MEMORY;
    free(g->buckets);
    g->buckets = buckets;
    g->room = room;
    if (g->count == 0) nodes[g->count++] = (node){0};
    FOR_NODES(n, g) *bucket_of(g, &nodes[n]) = n;
    return KDK_OK;
}

static variation variation_of_input(uint32_t detail)
{
    const uint32_t input = kind_of(detail);
    if (input == KDK_IN_PARAMETER || input == KDK_IN_SOURCE) return WITH_PARAMETERS;
    return input == KDK_IN_TIME || input == KDK_IN_PLACE ? WITH_TIME : WITH_STATE;
}

static node_id find_or_add(graph *g, const node *wanted, node_id head)
{
    if (!g->failure && g->count == g->room) g->failure = grow(g);
    if (g->failure) return 0;
    node_id *bucket = bucket_of(g, wanted);
    if (*bucket) return *bucket;
    const operation *rules = &kdki_operations[wanted->operation];
    node *own = &g->nodes[ *bucket = g->count++];
    *own = *wanted;
    own->head = head;
    own->varies = own->operation == KDK_OP_INPUT ? variation_of_input(own->detail) : WITH_NOTHING;
    own->may_overflow = own->lacks_bounds = false;
    for (int k = 0; k < 3; k++) {
        const node *operand = &g->nodes[own->operands[k]];
        if (operand->varies > own->varies) own->varies = operand->varies;
        own->may_overflow |=
            operand->may_overflow || (operand->varies >= WITH_TIME && rules->facts.overflows);
        own->lacks_bounds |= operand->lacks_bounds || (operand->varies >= WITH_TIME && !rules->has_bounds);
    }
    return *bucket;
}

node_id kdki_add_node(graph *g, node wanted)
{
    if (!kdki_operations[wanted.operation].part_count || index_of(wanted.detail) == 0)
        return find_or_add(g, &wanted, 0);
    node head = wanted;
    head.detail = KDK_DETAIL(kind_of(wanted.detail), 0);
    return find_or_add(g, &wanted, find_or_add(g, &head, 0));
}

node_id kdki_copy_node(graph *g, const node *from, const node_id *map)
{
    node own = *from;
    for (int k = 0; k < 3; k++) own.operands[k] = map[own.operands[k]];
    return kdki_add_node(g, own);
}

void *kdki_per_node(const graph *g, size_t item_size, graph *blamed)
{
    void *items = kdki_array_create(g->count + 1, item_size);
    if (!items) blamed->failure = KDK_ERROR_MEMORY;
    return items;
}

void kdki_count_uses(const graph *g, const node_id *outputs, size_t count, uint32_t *uses)
{
    for (size_t i = 0; i < count; i++) uses[outputs[i]]++;
    for (node_id n = g->count; n-- > 1;) {
        for (int k = 0; uses[n] && k < 3; k++) uses[g->nodes[n].operands[k]]++;
        if (uses[n]) uses[g->nodes[n].head]++;
    }
}

void kdki_start_like(graph *g, const graph *other)
{
    *g = (graph){.failure = other->failure, .has_folded_function = other->has_folded_function};
    memcpy(g->tables, other->tables, sizeof g->tables);
}

kdk_status kdki_extract(graph *g, const graph *from, const node_id *outputs, size_t count, size_t width)
{
    kdki_start_like(g, from);
    SCRATCH node_id *map = kdki_per_node(from, sizeof *map, g);
    if (!map) return FAIL_MEMORY();
    kdki_count_uses(from, outputs, count, map);
    map[0] = 0;
    FOR_NODES(n, from) {
        if (!map[n]) continue;
        node own = from->nodes[n];
        if (width == sizeof(double) && own.type == WIDE) own.type = REAL;
        if (width == sizeof(float) && own.type == REAL) own.constant = (float)own.constant;
        const bool is_idle = width == sizeof(double) && own.operation == KDK_OP_CONVERT;
        map[n] = is_idle ? map[own.operands[0]] : kdki_copy_node(g, &own, map);
    }
    for (size_t i = 0; i < count; i++) g->outputs[i] = map[outputs[i]];
    return kdki_graph_status(g);
}
