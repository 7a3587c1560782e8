#include "program.h"

#include "core/base/memory.h"
#include "core/graph/graph.h"

#include <stdlib.h>

/* A block of all registers should fit the L2 cache. */
enum { ROOMY_VECTORS = 2048 };

typedef struct {
    uint32_t uses, place;
} allocation;

typedef struct {
    const graph *g;
    size_t width;
    variation first_own; /* that bodies do not share */
    allocation *of;
    uint32_t *spare, spare_count;
    uint32_t taken[2]; /* the registers that are shared, and the others */
} allocator;

static bool is_own(const allocator *self, node_id n)
{
    return self->g->nodes[n].varies >= self->first_own;
}

/* In registers. Only those that take one are used again. */
static uint32_t size_of(const allocator *self, const node *own)
{
    uint32_t (*const parts)(const kdk_lookup *) = kdki_operations[own->operation].part_count;
    if (parts) return parts(table_of(self->g->tables, own->detail));
    return own->type == WIDE ? (uint32_t)(sizeof(double) / self->width) : 1;
}

static void allocate(allocator *self, node_id n)
{
    const node *own = &self->g->nodes[n];
    for (int k = 0; k < 3 && !own->head; k++) {
        const node_id operand = own->operands[k];
        const node *used = &self->g->nodes[operand];
        if (operand && --self->of[operand].uses == 0 && is_own(self, operand) && size_of(self, used) == 1 &&
            !kdki_operations[used->operation].part_count)
            self->spare[self->spare_count++] = self->of[operand].place;
    }
    const uint32_t size = size_of(self, own);
    if (own->head) {
        self->of[n].place = self->of[own->head].place + index_of(own->detail);
    } else if (size == 1 && is_own(self, n) && self->spare_count) {
        self->of[n].place = self->spare[--self->spare_count];
    } else {
        self->of[n].place = self->taken[is_own(self, n)];
        self->taken[is_own(self, n)] += size;
    }
}

static uint16_t address_of(const allocator *self, const routine *made, node_id n)
{
    return (uint16_t)(is_own(self, n) ? self->taken[0] + self->of[n].place * made->block : self->of[n].place);
}

static bool can_chain(const node *own)
{
    const int operation = own->operation;
    if (operation == KDK_OP_OUTPUT) return own->detail < KDK_OUT_MAGNETIC;
    return own->type == REAL && !is_input(own, KDK_IN_TIME) &&
           ((operation >= KDK_OP_INPUT && operation <= KDK_OP_FMA) || operation == KDK_OP_INLINE_LOG ||
            operation == KDK_OP_INLINE_LOG1P);
}

/* `last` is the node of the instruction before, or 0. */
static void emit(const allocator *self, routine *made, const node *own, node_id n, node_id last,
                 uint32_t uses_of_last)
{
    instruction *next = &made->at[made->count++];
    *next = (instruction){{address_of(self, made, n), .is_stored = n != 0},
                          (uint16_t)CODE(own->operation, own->type),
                          own->detail,
                          own->constant};
    unsigned bits = 0;
    for (int k = 0; k < 3; k++) {
        next->wiring.operands[k] = address_of(self, made, own->operands[k]);
        next->wiring.strides[k] = is_own(self, own->operands[k]);
        if (last && next[-1].wiring.chained && own->operands[k] == last && (k < 2 || !bits)) bits |= 1U << k;
    }
    if (!can_chain(own)) return;
    next->wiring.chained = (uint8_t)CHAINED(own->operation, bits);
    if (bits) next[-1].wiring.is_stored = uses_of_last > (uint32_t)__builtin_popcount(bits);
}

static kdk_status make_routine(routine **out, allocator *self, const uint32_t *uses)
{
    const graph *g = self->g;
    size_t count = KDK_GRAPH_OUTPUTS + 1;
    FOR_NODES(n, g) self->of[n].uses = uses[n];
    FOR_NODES(n, g) {
        if (uses[n]) allocate(self, n);
        count += uses[n] > 0;
    }
    if (self->taken[0] + self->taken[1] > MOST_REGISTERS)
        return FAIL(KDK_ERROR_RANGE, "the law needs more than %d numbers at a time", MOST_REGISTERS);
    routine *made = *out = malloc(sizeof *made + count * sizeof(instruction));
    if (!made) return FAIL_MEMORY();
    *made = (routine){.block = LONGEST_BLOCK};
    while (made->block > 1 && made->block * self->taken[1] > ROOMY_VECTORS) made->block /= 2;
    made->vectors = self->taken[0] + self->taken[1] * made->block + 1;
    node_id last = 0;
    for (int section = 0; section < 2; section++) {
        made->shared = made->count;
        last = 0;
        FOR_NODES(n, g) {
            if (!uses[n] || g->nodes[n].head || is_own(self, n) != section) continue;
            emit(self, made, &g->nodes[n], n, last, uses[last]);
            last = n;
        }
    }
    for (uint32_t i = 0; i < KDK_GRAPH_OUTPUTS; i++) {
        const node output = {KDK_OP_OUTPUT, g->nodes[g->outputs[i]].type, .operands = {g->outputs[i]},
                             .detail = i};
        if (g->outputs[i]) emit(self, made, &output, 0, last, uses[last]);
        if (g->outputs[i]) last = 0;
    }
    made->at[made->count] = (instruction){0};
    return KDK_OK;
}

kdk_status kdki_compile(program *made, const graph *g, size_t width)
{
    TRY(kdki_graph_status(g));
    SCRATCH uint32_t *uses = kdki_array_create(g->count + 1, 2 * sizeof *uses);
    SCRATCH allocation *of = kdki_array_create(g->count + 1, sizeof *of);
    if (!uses || !of) return FAIL_MEMORY();
    kdki_count_uses(g, g->outputs, KDK_GRAPH_OUTPUTS, uses);
    FOR_NODES(n, g) {
        made->is_pair |= is_input(&g->nodes[n], KDK_IN_SOURCE);
        if (is_input(&g->nodes[n], KDK_IN_PARAMETER))
            made->parameter_count = (uint32_t)larger(made->parameter_count, index_of(g->nodes[n].detail) + 1);
    }
    for (variation first = WITH_PARAMETERS; first <= WITH_STATE; first++)
        TRY(make_routine(&made->by_variation[first - WITH_PARAMETERS],
                         &(allocator){g, width, first, of, .spare = uses + g->count + 1}, uses));
    return KDK_OK;
}

void kdki_free_program(program *own)
{
    for (int i = 0; i < WITH_STATE; i++) free(own->by_variation[i]);
    *own = (program){0};
}
