#include "joined_force.h"

#include "core/graph/algebra.h"
#include "core/law/changes.h"
#include "core/law/formula.h"
#include "core/law/graphs.h"
#include "core/law/placed_graph.h"

#include <math.h>
#include <stdlib.h>

/* Axes that the bodies lack are zeros. In a sum, 0 is no term yet. */
typedef node_id vector[3];

typedef struct {
    graph *g;
    const joining *how;
    vector x[MOST_MEMBERS], v[MOST_MEMBERS];
    node_id strength[MOST_MEMBERS], outside;
} builder;

size_t kdki_joined_parameter(const joining *how, const term *term, size_t index, int member)
{
    const member_parameter *each = how->parameters;
    while (each < how->parameters + how->parameter_count &&
           (each->term != term || each->index != index ||
            (each->member != member && each->member != ALL_MEMBERS)))
        each++;
    return (size_t)(each - how->parameters);
}

static void start(builder *self, graph *g, const joining *how)
{
    *self = (builder){g, how, .outside = TRUTH(0)};
    for (int m = 0; m < how->members; m++) {
        self->strength[m] = kdki_input(g, REAL, KDK_IN_PARAMETER, (uint32_t)m);
        for (int axis = 0; axis < 3; axis++) {
            const uint32_t row = (uint32_t)(m * how->axes + axis);
            self->x[m][axis] = axis < how->axes ? kdki_input(g, REAL, KDK_IN_POSITION, row) : NUMBER(0);
            self->v[m][axis] = axis < how->axes ? kdki_input(g, REAL, KDK_IN_VELOCITY, row) : NUMBER(0);
        }
    }
}

/* ---- One law, for one member ---- */

/* It works out no constants, so that a parameter gives the same bits as an input and as a constant. */
static node_id operate(graph *g, kdk_operation which, node_id a, node_id b, node_id c)
{
    return kdki_add_node(g, (node){which, REAL, .operands = {a, b, c}});
}

static node_id is_massless(const builder *self, int member)
{
    graph *g = self->g;
    return OF2(EQUAL, self->strength[member], NUMBER(0));
}

static node_id parameter_of(const builder *self, const term *own, const node *input, int member)
{
    graph *g = self->g;
    const size_t index = index_of(input->detail),
                 place = kdki_joined_parameter(self->how, own, index, member);
    const node_id value = place < self->how->parameter_count
                              ? kdki_input(g, input->type, KDK_IN_PARAMETER, (uint32_t)place)
                              : kdki_constant(g, input->type, own->values[index]);
    if (!(own->force->parameters[index].flags & KDK_SPARES_SOURCES) || own->columns[index] != NO_COLUMN)
        return value;
    return kdki_add_node(
        g, (node){KDK_OP_SELECT, input->type,
                  .operands = {is_massless(self, member), value, kdki_constant(g, input->type, 0)}});
}

/* Restates a pair law's node so that the two pulls of a pair share all that they can: their distance has no
 * sign, and their strengths one divisor. */
static node_id copy_for_pair(graph *g, const graph *law, const node *own, const node_id *map)
{
    const node_id a = map[own->operands[0]], b = map[own->operands[1]];
    const node first = node_at(g, a), second = node_at(g, b);
    if (own->type != REAL) return kdki_copy_node(g, own, map);
    if (own->operation == KDK_OP_SUBTRACT && is_input(&law->nodes[own->operands[1]], KDK_IN_POSITION))
        return a;
    if (own->operation == KDK_OP_DIVIDE && first.varies < WITH_TIME && second.varies == WITH_STATE)
        return operate(g, KDK_OP_MULTIPLY, a, RECIPROCAL(b), 0);
    if ((own->operation != KDK_OP_MULTIPLY && own->operation != KDK_OP_FMA) ||
        second.operation != KDK_OP_NEGATE)
        return kdki_copy_node(g, own, map);
    return operate(g, own->operation, first.operation == KDK_OP_NEGATE ? first.operands[0] : OF(NEGATE, a),
                   second.operands[0], map[own->operands[2]]);
}

typedef struct {
    const term *term;
    const graph *law;
    int member, source; /* the second of a pair law, whose x is the way to that */
    const node_id *x, *v;
} law_call;

static void call(builder *self, law_call given, vector value)
{
    graph *g = self->g;
    const graph *law = given.law;
    const bool is_pair = given.term->force->plugin.kind == KDK_LAW_PAIR;
    SCRATCH node_id *map = kdki_per_node(law, sizeof *map, g);
    if (!map) return;
    FOR_NODES(n, law) {
        const node *own = &law->nodes[n];
        const uint32_t index = index_of(own->detail);
        if (is_input(own, KDK_IN_PARAMETER))
            map[n] = parameter_of(self, given.term, own, given.member);
        else if (is_input(own, KDK_IN_SOURCE))
            map[n] = index < 3 ? given.x[index] : self->strength[given.source];
        else if (is_input(own, KDK_IN_POSITION) || is_input(own, KDK_IN_VELOCITY))
            map[n] = (is_input(own, KDK_IN_POSITION) ? given.x : given.v)[index];
        else
            map[n] = is_pair ? copy_for_pair(g, law, own, map) : kdki_copy_node(g, own, map);
    }
    for (int axis = 0; axis < 3; axis++) value[axis] = map[law->outputs[axis]];
    if (law->outputs[KDK_OUT_OUTSIDE])
        self->outside = EITHER(self->outside, map[law->outputs[KDK_OUT_OUTSIDE]]);
}

static node_id add(graph *g, node_id sum, node_id term)
{
    const node own = node_at(g, term);
    if (!sum || !term) return sum ? sum : term;
    return own.operation == KDK_OP_MULTIPLY && own.varies == WITH_STATE
               ? operate(g, KDK_OP_FMA, own.operands[0], own.operands[1], sum)
               : operate(g, KDK_OP_ADD, sum, term, 0);
}

/* ---- All members ---- */

/* Adds so many outputs of a pair law for all members from `first` on. A massless one is no source, even where
 * its law has no value. */
static void add_pairs(builder *self, const term *pair, const graph *law, int first, int outputs, vector *sums)
{
    graph *g = self->g;
    for (int i = first; i < self->how->members; i++)
        for (int j = i + 1; j < self->how->members; j++)
            for (int back = 0; back < 2; back++) {
                const int member = back ? j : i, source = back ? i : j;
                vector way, pull = {0};
                for (int axis = 0; axis < 3; axis++) {
                    way[axis] = MINUS(self->x[j][axis], self->x[i][axis]);
                    if (back && axis < self->how->axes) way[axis] = OF(NEGATE, way[axis]);
                }
                call(self, (law_call){pair, law, member, source, way, way}, pull);
                for (node_id *sum = sums[member]; sum < sums[member] + outputs; sum++) {
                    const node_id more = add(g, *sum, pull[sum - sums[member]]);
                    *sum = self->how->has_massless
                               ? SELECT(is_massless(self, source), *sum ? *sum : NUMBER(0), more)
                               : more;
                }
            }
}

static void add_field(builder *self, size_t index, const graph *law, vector *sums)
{
    graph *g = self->g;
    const bool is_about_star = self->how->about_star >> index & 1;
    for (int m = is_about_star; m < self->how->members; m++) {
        vector x, v, pull = {0};
        for (int axis = 0; axis < 3; axis++) {
            x[axis] = is_about_star ? MINUS(self->x[m][axis], self->x[0][axis]) : self->x[m][axis];
            v[axis] = is_about_star ? MINUS(self->v[m][axis], self->v[0][axis]) : self->v[m][axis];
        }
        call(self, (law_call){self->how->terms->at[index], law, m, m, x, v}, pull);
        for (int axis = 0; axis < self->how->axes; axis++) sums[m][axis] = add(g, sums[m][axis], pull[axis]);
    }
}

/* Σ strength·value from the member `first` on. */
static node_id weigh(const builder *self, vector *values, int axis, int first)
{
    graph *g = self->g;
    node_id sum = NUMBER(0);
    for (int m = first; m < self->how->members; m++)
        if (values[m][axis])
            sum = add(g, sum, operate(g, KDK_OP_MULTIPLY, self->strength[m], values[m][axis], 0));
    return sum;
}

static node_id per_total(const builder *self, node_id value)
{
    graph *g = self->g;
    node_id total = NUMBER(0);
    for (int m = 0; m < self->how->members; m++) total = PLUS(total, self->strength[m]);
    return OF2(MULTIPLY, value, RECIPROCAL(total));
}

/* From the variables of core/steppers/wisdom_holman.c to x and v. */
static void leave_heliocentric(builder *self)
{
    graph *g = self->g;
    for (int axis = 0; axis < self->how->axes; axis++) {
        const node_id drift = self->v[0][axis];
        self->x[0][axis] = MINUS(self->x[0][axis], per_total(self, weigh(self, self->x, axis, 1)));
        self->v[0][axis] = MINUS(drift, OF2(DIVIDE, weigh(self, self->v, axis, 1), self->strength[0]));
        for (int m = 1; m < self->how->members; m++) {
            self->x[m][axis] = PLUS(self->x[m][axis], self->x[0][axis]);
            self->v[m][axis] = PLUS(self->v[m][axis], drift);
        }
    }
}

/* The mean goes to the first member's rows, which hold the centre of mass, and the others lose it. */
static void leave_barycenter(const builder *self, vector *a)
{
    graph *g = self->g;
    for (int axis = 0; axis < self->how->axes; axis++) {
        const node_id mean = per_total(self, weigh(self, a, axis, 0));
        for (int m = 1; m < self->how->members; m++) a[m][axis] = add(g, a[m][axis], OF(NEGATE, mean));
        a[0][axis] = mean;
    }
}

static kdk_status law_of(graph *law, const term *own, const joining *how, bool is_potential)
{
    const kdk_lookup *tables[KDK_MAX_TABLES] = {0};
    for (size_t k = 0; k < own->force->plugin.table_count; k++) tables[k] = &own->tables.read[k]->lookup;
    return is_potential || own->force->plugin.kind == KDK_LAW_PAIR
               ? kdki_graph_of(law, own->force, tables, how->width, is_potential)
               : kdki_placed_graph(law, own, tables, (graph_placing){how->axes, how->width, false, false});
}

static kdk_status join_accelerations(graph *g, const joining *how, const term *pair)
{
    builder self;
    vector mutual[MOST_MEMBERS] = {{0}}, outer[MOST_MEMBERS] = {{0}};
    OWNED graph pair_law = {0};
    TRY(law_of(&pair_law, pair, how, false));
    kdki_start_like(g, &pair_law);
    start(&self, g, how);
    add_pairs(&self, pair, &pair_law, how->is_heliocentric, how->axes, mutual);
    if (how->is_heliocentric) leave_heliocentric(&self);
    for (size_t i = 0; i < how->terms->count; i++) {
        if (how->terms->at[i] == pair) continue;
        OWNED graph law = {0};
        TRY(law_of(&law, how->terms->at[i], how, false));
        add_field(&self, i, &law, outer);
    }
    if (how->is_heliocentric && how->terms->count > 1) leave_barycenter(&self, outer);
    for (int m = 0; m < how->members; m++)
        for (int axis = 0; axis < how->axes; axis++) {
            const node_id sum = add(g, mutual[m][axis], outer[m][axis]);
            g->outputs[m * how->axes + axis] = sum ? sum : NUMBER(0);
        }
    if (!is_constant(g, self.outside)) g->outputs[KDK_OUT_OUTSIDE] = self.outside;
    return kdki_graph_status(g);
}

static kdk_status join_potentials(graph *g, const joining *how, const term *pair)
{
    builder self;
    vector twice[MOST_MEMBERS] = {{0}}; /* a pair's energy is in the potentials of both */
    OWNED graph pair_law = {0};
    TRY(law_of(&pair_law, pair, how, true));
    kdki_start_like(g, &pair_law);
    start(&self, g, how);
    add_pairs(&self, pair, &pair_law, 0, 1, twice);
    for (size_t i = 0; i < how->terms->count; i++) {
        const term *own = how->terms->at[i];
        if (own == pair) continue;
        OWNED graph law = {0};
        TRY(law_of(&law, own, how, true));
        for (int m = 0; m < how->members; m++)
            for (int axis = 0; axis < (own->force->plugin.flags & KDK_PER_AXIS ? how->axes : 1); axis++) {
                vector part = {0};
                call(&self, (law_call){own, &law, m, m, self.x[m] + axis, self.v[m]}, part);
                *twice[m] = add(g, *twice[m], SCALED(2, *part));
            }
    }
    *g->outputs = SCALED(0.5, weigh(&self, twice, 0, 0));
    return kdki_graph_status(g);
}

static bool keeps_energy(const joining *how)
{
    bool is_tilted_anywhere = false;
    for (size_t i = 0; i < how->terms->count; i++) is_tilted_anywhere |= is_tilted(how->terms->at[i]);
    return !is_tilted_anywhere && !how->about_star && !kdki_force_without_potential(how->terms) &&
           !kdki_term_of_kind(how->terms, KDK_LAW_FIELDS) && !kdki_force_in_time(how->terms);
}

/* Whether no law bounds adaptive steps by its graph. */
static kdk_status find_smoothness(const joining *how, uint32_t *flags)
{
    for (size_t i = 0; i < how->terms->count; i++) {
        bound_law features = {0};
        const kdk_status status = kdki_bind_features(&features, how->terms->at[i]->force, NULL, how->width);
        if (features.programs) *flags &= ~(uint32_t)KDK_SMOOTH;
        kdki_unbind(&features);
        TRY(status);
    }
    return KDK_OK;
}

kdk_status kdki_join_forces(kdk_force **force, const joining *how)
{
    const term *pair = kdki_term_of_kind(how->terms, KDK_LAW_PAIR);
    kdk_parameter parameters[KDK_MAX_PARAMETERS];
    for (size_t k = 0; k < how->parameter_count; k++)
        parameters[k] = (kdk_parameter){"", "", "", 0, -INFINITY, INFINITY, 0};
    kdk_table_spec tables[KDK_MAX_TABLES];
    for (size_t k = 0; k < KDK_MAX_TABLES; k++) tables[k] = pair->force->tables[k], tables[k].own = NULL;
    const uint32_t axes = (uint32_t)(how->members * how->axes), table_count = pair->force->plugin.table_count;
    kdk_plugin head = {.name = how->terms->count == 1 ? pair->force->plugin.name : "the sum of the forces",
                       .description = "",
                       .formula = "",
                       .flags = KDK_SMOOTH | KDK_SMOOTH_TABLES | (table_count ? KDK_READS_TABLES : 0),
                       .min_dimension = axes,
                       .max_dimension = axes,
                       .parameter_count = (uint32_t)how->parameter_count,
                       .parameters = parameters,
                       .table_count = table_count,
                       .table_size = sizeof *tables,
                       .tables = tables};
    TRY(find_smoothness(how, &head.flags));
    OWNED graph value = {0}, energy = {0};
    TRY(join_accelerations(&value, how, pair));
    if (keeps_energy(how)) TRY(join_potentials(&energy, how, pair));
    formula *made = calloc(1, sizeof *made);
    if (!made) return FAIL_MEMORY();
    kdk_status status = kdki_extract(&made->value, &value, value.outputs, KDK_GRAPH_OUTPUTS, how->width);
    if (!status && energy.count)
        status = kdki_extract(&made->potential, &energy, energy.outputs, 1, how->width);
    head.flags |= kdki_flags_of(&made->value);
    if (status || (status = kdki_force_of_graphs(force, made, head))) kdki_free_formula(made);
    return status;
}
