/* Prints a system's forces and its splitting method as WGSL, to go with web/kickdrift/wgsl.js.
 *
 * What all bodies share is worked out here in float64, for each kick, and the shader reads it from a row. So
 * the time keeps its digits, and no number or word of a user's is in the text, where an overflow would be an
 * error. */
#include "core/graph/graph.h"
#include "core/run/plan.h"
#include "core/steppers/scheme.h"
#include "core/tile/equations.h"
#include "export.h"

/* In one step. A driver's compiler would hang the page on many more. */
enum { MOST_OPERATIONS = 20000 };

static const char *obstacle(const kdk_system *system)
{
    const engine *engine = &system->plan->engine;
    if (system->dimension > 3) return "in more than three dimensions";
    if (pair_term(system)) return "bodies that feel each other";
    if (engine->laws.reads_tables) return "a force that reads a table";
    if (engine->laws.has_fields) return "a magnetic force";
    if (family_of(engine->method) != SPLITTING)
        return "by any but a splitting method, such as verlet, with a dt";
    if (system->precision != KDK_FLOAT32) return "in any precision but float32";
    if (engine->watchers.count) return "with a section, a stop or walls";
    if (clocks_of(system)) return "bodies that have their own time or dt";
    if (!isnormal((float)system->clock.dt)) return "by a dt that float32 cannot hold";
    for (size_t i = 0; i < system->terms.count; i++)
        for (size_t k = 0; k < MAX_ARGUMENTS; k++)
            if (system->terms.at[i]->columns[k] != NO_COLUMN) return "with a parameter for each body";
    for (size_t body = 0; body < system->count; body++)
        if (is_stopped(system, body)) return "bodies of which some have stopped";
    return NULL;
}

static void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
static void say(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    kdki_format(text, format, arguments);
    va_end(arguments);
    give_text(text);
}

/* A sine and its cosine are computed apart. */
static kdk_operation operation_of(const node *own)
{
    return own->operation != KDK_OP_SINCOS ? own->operation : own->detail ? KDK_OP_COS : KDK_OP_SIN;
}

/* A mask is the lowest bit of a u32, so that the operations' forms in C hold here too. */
static void print_node(const node *own, node_id n)
{
    const operation_facts *facts = &kdki_operations[operation_of(own)].facts;
    const char *form = own->operation == KDK_OP_CONVERT ? "$" : facts->form;
    say("  let n%u = %s(", n, own->type == MASK ? "u32" : "f32");
    if (own->varies < WITH_STATE) {
        say("rows[row + %u]", n);
    } else if (own->operation == KDK_OP_INPUT) {
        say(is_input(own, KDK_IN_POSITION) ? "x[%u]" : "v[%u]", index_of(own->detail));
    } else {
        if (!form) say("kdk_%s", facts->name);
        if (!form) form = (const char *[]){"($)", "($, $)", "($, $, $)"}[facts->operands - 1];
        for (const node_id *operand = own->operands; *form; form++)
            *form == '$' ? say("n%u", *operand++) : say("%c", *form);
    }
    say(");\n");
}

static kdk_status print_function(graph *g, const char *name, const node_id *outputs, int axes)
{
    SCRATCH uint32_t *uses = kdki_per_node(g, sizeof *uses, g);
    if (!uses) return FAIL_MEMORY();
    kdki_count_uses(g, outputs, (size_t)axes, uses);
    say("fn %s(row: u32) -> vec3f {\n", name);
    FOR_NODES(n, g)
        if (uses[n]) print_node(&g->nodes[n], n);
    say("  return vec3f(");
    for (int axis = 0; axis < 3; axis++) axis < axes ? say("n%u, ", outputs[axis]) : say("0, ");
    say(");\n}\n");
    return KDK_OK;
}

static void print_step(const scheme *scheme, uint32_t row_length)
{
    const sequence *kicks = &scheme->kicks, *drifts = &scheme->drifts;
    const bool drifts_first = scheme->method->form == DRIFT_FIRST;
    say("fn take_step(step: u32) {\n");
    for (int stage = 0; stage < kicks->count + drifts->count; stage++) {
        const int i = stage / 2;
        if (stage % 2 != drifts_first) {
            say("  x += velocity(0) * (%.17g * job.dt);\n", drifts->weight[i]);
            continue;
        }
        /* A step that ends with a kick leaves the acceleration for the next. */
        say("  if %s { a = acceleration((step * %d + %d) * %u); }\n  v += a * (%.17g * job.dt);\n",
            i == 0 && kicks->count > drifts->count ? "step == 0" : "true", kicks->count, i, row_length,
            kicks->weight[i]);
    }
    say("}\n");
}

static kdk_status describe(kdk_system *system, graph *g, scheme *scheme)
{
    kdki_write_out(system->plan->engine.method, scheme);
    TRY(kdki_equations_graph(g, &system->plan->engine.laws, system));
    if (g->count * (uint32_t)scheme->kicks.count <= MOST_OPERATIONS) return KDK_OK;
    return FAIL(KDK_ERROR_RANGE, "WebGPU cannot take steps of more than %d operations", MOST_OPERATIONS);
}

/* Gives dt, the length of a step's rows, whether those change with the time, and then the text in pieces. */
EXPORT(print_wgsl)
kdk_status print_wgsl(kdk_system *system)
{
    TRY(kdk_system_prepare(system));
    if (obstacle(system)) return FAIL(KDK_ERROR_CONFLICT, "WebGPU cannot step %s", obstacle(system));
    OWNED graph g = {0};
    scheme scheme;
    TRY(describe(system, &g, &scheme));
    bool reads_time = false;
    FOR_NODES(n, &g) reads_time |= g.nodes[n].varies == WITH_TIME;
    give_number(system->clock.dt);
    give_number(g.count * scheme.kicks.count);
    give_number(reads_time);
    TRY(print_function(&g, "velocity", g.outputs, system->dimension));
    TRY(print_function(&g, "acceleration", g.outputs + system->dimension, system->dimension));
    print_step(&scheme, reads_time ? g.count : 0);
    return KDK_OK;
}

static double shared_value(const kdk_system *system, const node *own, const double *row, double t)
{
    const uint32_t k = index_of(own->detail);
    if (own->operation == KDK_OP_CONSTANT) return own->constant;
    if (is_input(own, KDK_IN_TIME)) return t;
    if (own->operation == KDK_OP_INPUT)
        return system->plan->engine.laws.terms[k / MAX_ARGUMENTS].term->values[k % MAX_ARGUMENTS];
    const node_id *from = own->operands;
    return kdki_fold(operation_of(own), own->type, (double[]){row[from[0]], row[from[1]], row[from[2]]});
}

/* For so many steps after the first few, of a system that has been printed. */
EXPORT(fill_rows)
kdk_status fill_rows(kdk_system *system, double first, int steps, double *row)
{
    OWNED graph g = {0};
    scheme scheme;
    TRY(describe(system, &g, &scheme));
    for (int step = 0; step < steps; step++)
        for (int i = 0; i < scheme.kicks.count; i++, row += g.count) {
            const double t = clock_time(system->clock, first + step, scheme.kicks.time[i]);
            FOR_NODES(n, &g)
                if (g.nodes[n].varies < WITH_STATE) row[n] = shared_value(system, &g.nodes[n], row, t);
        }
    return KDK_OK;
}
