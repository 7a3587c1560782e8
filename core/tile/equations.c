#include "equations.h"

#include "core/graph/algebra.h"
#include "core/law/history.h"
#include "core/law/placed_graph.h"

#include <stdlib.h>

enum { MOST_HISTORIES = 3 + MAX_ARGUMENTS }; /* of one term */

typedef struct {
    graph *g;
    const kdk_system *system;
    const law_set *laws;
    equations *made;
    node_type exact; /* the type of a double */
    node_id time;
    moving_input *inputs;
    size_t input_count;
} joiner;

/* A value that follows a table, and its derivative. */
static moving_input follow_history(joiner *self, const table *table, int value)
{
    const size_t first = self->laws->term_count * MAX_ARGUMENTS + CUBIC_TERMS * self->made->history_count;
    self->made->histories[self->made->history_count++] = (history_value){table, value};
    for (uint32_t k = (uint32_t)first; k + 1 < first + CUBIC_TERMS; k++)
        self->inputs[self->input_count++] =
            (moving_input){kdki_input(self->g, self->exact, KDK_IN_PARAMETER, k),
                           kdki_input(self->g, self->exact, KDK_IN_PARAMETER, k + 1)};
    return self->inputs[self->input_count - (CUBIC_TERMS - 1)];
}

/* What stands for the inputs of a term's graph. */
typedef struct {
    node_id x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION], time;
    node_id followed[ANGLE_ARGUMENT + 1]; /* or 0 */
} term_inputs;

static void leave_center(joiner *self, const table *center, term_inputs *given)
{
    graph *g = self->g;
    for (int axis = 0; axis < self->system->dimension && axis < 3; axis++) {
        const moving_input path =
            center->is_point
                ? (moving_input){kdki_constant(g, self->exact, center->lookup.values[axis]), NUMBER(0)}
                : follow_history(self, center, axis);
        given->x[axis] =
            kdki_convert(g, REAL, MINUS(kdki_convert(g, self->exact, given->x[axis]), path.input));
        given->v[axis] = MINUS(given->v[axis], kdki_convert(g, REAL, path.rate));
    }
}

/* As tile/placement.c has them. The history of a speed is that of its angle. */
static void follow_parameters(joiner *self, const term *term, term_inputs *given)
{
    graph *g = self->g;
    for (size_t k = 0; k <= speed_place(term); k++) {
        const table *history = term->tables.histories[k];
        const kdk_parameter *parameter = &term->force->parameters[k];
        if (!history) continue;
        const moving_input path = follow_history(self, history, 0);
        node_id value = path.input;
        if (k == speed_place(term)) {
            given->followed[ANGLE_ARGUMENT] = value;
            value = path.rate;
        } else if (parameter->flags & KDK_TURNS_LAW) {
            if (is_turning(term)) value = OF2(DIVIDE, value, self->time);
            if (!is_turning(term)) given->time = kdki_constant(g, self->exact, 1);
        } else if (isfinite(parameter->minimum) || isfinite(parameter->maximum)) {
            value = OF2(MIN, kdki_convert(g, REAL, value), NUMBER(parameter->maximum));
            value = OF2(MAX, value, NUMBER(least_of_history(history, parameter)));
        }
        given->followed[k] = value;
    }
}

static node_id input_for(graph *g, const node *own, size_t index, const term_inputs *given)
{
    const uint32_t k = index_of(own->detail);
    if (is_input(own, KDK_IN_POSITION)) return given->x[k];
    if (is_input(own, KDK_IN_VELOCITY)) return given->v[k];
    if (is_input(own, KDK_IN_TIME)) return kdki_convert(g, own->type, given->time);
    if (given->followed[k]) return kdki_convert(g, own->type, given->followed[k]);
    return kdki_input(g, own->type, KDK_IN_PARAMETER, (uint32_t)index * MAX_ARGUMENTS + k);
}

/* Adds a term's value at that x and v to `sum`. */
static kdk_status add_term(joiner *self, size_t index, const node_id *x, const node_id *v, node_id *sum)
{
    graph *g = self->g;
    const bound_term *bound = &self->laws->terms[index];
    const kdk_plugin *law = &bound->term->force->plugin;
    const size_t axes = (size_t)self->system->dimension, first_table = self->made->table_count;
    if ((self->made->table_count += law->table_count) > KDK_MAX_TABLES)
        return FAIL(KDK_ERROR_RANGE, "the method taylor reads at most %d tables, and %s has one more",
                    KDK_MAX_TABLES, law->name);
    for (size_t k = 0; k < law->table_count; k++)
        g->tables[first_table + k] = self->made->tables[first_table + k] = bound->tables[k];

    term_inputs given = {.time = self->time};
    memcpy(given.x, x, axes * sizeof *x);
    memcpy(given.v, v, axes * sizeof *v);
    if (bound->center) leave_center(self, bound->center, &given);
    follow_parameters(self, bound->term, &given);

    OWNED graph placed = {0};
    TRY(kdki_placed_graph(&placed, bound->term, bound->tables,
                          (graph_placing){(int)axes, .width = self->system->width}));
    SCRATCH node_id *map = kdki_per_node(&placed, sizeof *map, g);
    if (!map) return FAIL_MEMORY();
    FOR_NODES(n, &placed) {
        node own = placed.nodes[n];
        if (own.operation >= KDK_OP_GATHER && own.operation <= KDK_OP_TABLE_DERIVATIVE)
            own.detail += KDK_DETAIL(first_table, 0);
        map[n] =
            own.operation == KDK_OP_INPUT ? input_for(g, &own, index, &given) : kdki_copy_node(g, &own, map);
    }
    for (size_t axis = 0; axis < axes; axis++) sum[axis] = PLUS(sum[axis], map[placed.outputs[axis]]);
    return kdki_graph_status(g);
}

/* A wall bears a body that rests on it. */
static node_id supported(graph *g, wall limits, node_id x, node_id v, node_id a)
{
    if (limits.kind != WALL_REFLECT) return a;
    const node_id is_pressed = EITHER(BOTH(OF2(EQUAL, x, NUMBER(limits.low)), OF2(AT_MOST, a, NUMBER(0))),
                                      BOTH(OF2(EQUAL, x, NUMBER(limits.high)), OF2(AT_MOST, NUMBER(0), a)));
    return SELECT(BOTH(is_pressed, OF2(EQUAL, v, NUMBER(0))), NUMBER(0), a);
}

static kdk_status join_terms(joiner *self)
{
    graph *g = self->g;
    const law_set *laws = self->laws;
    const int axes = self->system->dimension;
    node_id x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION], rate[KDK_MAX_DIMENSION], a[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < axes; axis++) {
        a[axis] = NUMBER(0);
        x[axis] = kdki_input(g, REAL, KDK_IN_POSITION, (uint32_t)axis);
        v[axis] = kdki_input(g, REAL, KDK_IN_VELOCITY, (uint32_t)axis);
        rate[axis] = has_kinetic_rule(laws) ? NUMBER(0) : v[axis];
    }
    if (has_kinetic_rule(laws)) TRY(add_term(self, laws->force_count, v, v, rate));
    for (size_t i = 0; i < laws->force_count; i++)
        TRY(add_term(self, i, x, laws->terms[i].term->force->plugin.kind == KDK_LAW_FIELDS ? rate : v, a));
    for (int axis = 0; axis < axes; axis++) {
        self->inputs[axis] = (moving_input){x[axis], laws->first_order ? a[axis] : rate[axis]};
        if (laws->first_order) continue;
        self->inputs[axes + axis] = (moving_input){
            v[axis], supported(g, self->system->settings.limits.walls[axis], x[axis], v[axis], a[axis])};
    }
    return kdki_graph_status(g);
}

kdk_status kdki_bind_equations(law_set *laws, const kdk_system *system, int order)
{
    const size_t variables = (size_t)system->dimension * (laws->first_order ? 1 : 2),
                 histories = laws->term_count * MOST_HISTORIES;
    OWNED graph g = {0};
    SCRATCH moving_input *inputs = kdki_array_create(variables + 1 + CUBIC_TERMS * histories, sizeof *inputs);
    laws->equations = calloc(1, sizeof(equations) + histories * sizeof(history_value));
    if (!inputs || !laws->equations) return FAIL_MEMORY();
    joiner self = {&g,
                   system,
                   laws,
                   laws->equations,
                   system->width == sizeof(double) ? REAL : WIDE,
                   .inputs = inputs,
                   .input_count = variables + 1};
    self.time = kdki_input(&g, self.exact, KDK_IN_TIME, 0);
    inputs[variables] = (moving_input){self.time, kdki_constant(&g, REAL, 1)};
    TRY(join_terms(&self));
    return kdki_plan_series(&laws->equations->plan, &g, inputs, self.input_count, variables, order,
                            system->width);
}

kdk_status kdki_equations_graph(graph *made, const law_set *laws, const kdk_system *system)
{
    OWNED graph g = {0};
    moving_input inputs[2 * KDK_MAX_DIMENSION] = {0};
    node_id rates[COUNT_OF(inputs)];
    const node_type exact = system->width == sizeof(double) ? REAL : WIDE;
    equations unused = {.table_count = 0};
    joiner self = {&g, system, laws, &unused, exact, kdki_input(&g, exact, KDK_IN_TIME, 0), inputs, 0};
    TRY(join_terms(&self));
    for (size_t k = 0; k < COUNT_OF(inputs); k++) rates[k] = inputs[k].rate;
    return kdki_extract(made, &g, rates, 2 * (size_t)system->dimension, system->width);
}

void kdki_free_equations(equations *own)
{
    if (own) kdki_free_series(&own->plan);
    free(own);
}
