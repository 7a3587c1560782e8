#include "trace.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES = 1 << 24 };

typedef struct {
    kdk_recorder recorder;
    graph *g;
    size_t width;
    node_id *values; /* of the variables */
    size_t count, room;
} tracer;

static uint32_t spoil(tracer *self)
{
    self->recorder.is_spoilt = true;
    return 0;
}

static node_id value_of(const tracer *self, uint32_t variable)
{
    return variable ? self->values[variable] : 0;
}

static uint32_t variable_with(tracer *self, node_id value)
{
    if (self->recorder.is_spoilt || self->g->failure || self->count == MOST_VARIABLES) return spoil(self);
    if (self->count >= self->room) {
        node_id *grown = realloc(self->values, (self->room = 2 * self->room + 1024) * sizeof *grown);
        if (!grown) self->g->failure = KDK_ERROR_MEMORY;
        if (!grown) return spoil(self);
        self->values = grown;
    }
    self->values[self->count] = value;
    return (uint32_t)self->count++;
}

/* The only integers are the masks of the lanes' width. */
static node_type type_of(tracer *self, uint32_t type)
{
    const bool is_narrow = self->width == sizeof(float);
    if (type == KDK_F32 || type == KDK_F64) return type == KDK_F64 && is_narrow ? WIDE : REAL;
    if (type != (is_narrow ? KDK_I32 : KDK_I64)) spoil(self);
    return MASK;
}

/* Whether the operation has a VALUE line for these types. */
static bool is_typed(const graph *g, const node *own)
{
    const node_id *operands = own->operands;
#define TYPE_none REAL
#define HAS(k, Type) (node_at(g, operands[k]).type == TYPE_##Type)
#define VALUE(NAME, Result, A, B, C, ...)                                                                    \
    if (own->operation == KDK_OP_##NAME && own->type == TYPE_##Result && HAS(0, A) && HAS(1, B) &&           \
        HAS(2, C))                                                                                           \
        return true;
#include "core/graph/operations/all.h"
    return kdki_operations[own->operation].part_count || own->operation == KDK_OP_INPUT ||
           own->operation == KDK_OP_REDUCE_ANGLE;
}

static uint32_t compute(kdk_recorder *recorder, uint32_t type, uint32_t operation, uint32_t detail,
                        const uint32_t operands[3])
{
    tracer *self = (tracer *)recorder;
    graph *g = self->g;
    if (recorder->is_spoilt || operation >= KDK_OPERATION_COUNT) return spoil(self);
    node own = {(uint8_t)operation, type_of(self, type), .detail = detail};
    for (int k = 0; k < 3; k++) own.operands[k] = value_of(self, operands[k]);
    const node_id a = own.operands[0], b = own.operands[1];
    if (operation == KDK_OP_OUTPUT) g->outputs[index_of(detail) % KDK_GRAPH_OUTPUTS] = a;
    /* kdk_splat subtracts +0. */
    const bool is_splat =
        operation == KDK_OP_SUBTRACT && is_number(g, b, 0) && !__builtin_signbit(g->nodes[b].constant);
    if (operation == KDK_OP_OUTPUT || operation == KDK_OP_COPY || is_splat) return variable_with(self, a);
    return is_typed(g, &own) ? variable_with(self, kdki_add_node(g, own)) : spoil(self);
}

static uint32_t constant(kdk_recorder *recorder, uint32_t type, const void *value)
{
    tracer *self = (tracer *)recorder;
    node own = {KDK_OP_CONSTANT, .type = type_of(self, type)};
    if (own.type == MASK) {
        const long long bits = self->width == sizeof(float) ? *(const int *)value : *(const long long *)value;
        if (recorder->is_spoilt || (bits != 0 && bits != -1)) return spoil(self);
        own.constant = bits != 0;
    } else {
        own.constant = type == KDK_F32 ? *(const float *)value : *(const double *)value;
    }
    return variable_with(self, kdki_add_node(self->g, own));
}

static void assign(kdk_recorder *recorder, uint32_t to, uint32_t from)
{
    tracer *self = (tracer *)recorder;
    if (to) self->values[to] = value_of(self, from);
}

static uint32_t load(kdk_recorder *recorder, uint32_t type, const void *address, uint32_t index)
{
    return index ? spoil((tracer *)recorder) : constant(recorder, type, address);
}

static void store(kdk_recorder *recorder, uint32_t type, void *address, uint32_t from)
{
    (void)type, (void)address, (void)from;
    spoil((tracer *)recorder);
}

static void control(kdk_recorder *recorder, uint32_t what, uint32_t condition)
{
    (void)what, (void)condition;
    spoil((tracer *)recorder);
}

uint64_t kdki_new_serial(void)
{
    static atomic_uint_fast64_t recordings;
    return ++recordings;
}

kdk_status kdki_trace(graph *g, void (*kernel)(const kdk_tile *), size_t width,
                      const kdk_lookup *const *tables, size_t table_count)
{
    tracer self = {{compute, constant, assign, load, store, control, NULL, kdki_new_serial(), false},
                   g,
                   width,
                   .count = 1};
    for (size_t i = 0; i < table_count; i++) g->tables[i] = tables[i];
    kernel(&(kdk_tile){.recorder = &self.recorder, .tables = table_count ? tables : NULL});
    free(self.values);
    if (g->failure == KDK_ERROR_MEMORY) return FAIL_MEMORY();
    return self.recorder.is_spoilt ? KDK_ERROR_CONFLICT : KDK_OK;
}
