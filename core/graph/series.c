/* Each node that moves gets its operation's rule. Sums of products are then joined into few recurrences. */
#include "series.h"

#include "core/graph/rules.h"

#include <math.h>
#include <stdlib.h>

/* An operation's rule brings fewer new nodes than this, unless it reads a table. */
enum { MOST_SERIES_NODES = 1 << 13, NODES_OF_RULE = 24 };

typedef struct {
    series_rule rule; /* with no addend of what stays constant */
    bool moves;
    int power;     /* of the order, by which its coefficients are multiplied */
    node_id rate;  /* if it is the integral of that node times its scale */
    node_id speed; /* its derivative by the time, if that is constant */
    uint32_t uses;
    int32_t row; /* one more than its first, or 0 */
} node_series;

typedef struct {
    graph *g;
    series_plan *plan;
    node_series *of;
    size_t room; /* of that */
    node_id unit, *queue, *seeds;
    series_product *products; /* the next that are free */
    series_term *terms;
    node_id product_weight; /* in the recurrence that is being made */
} planner;

#define FOR_ADDENDS(each, own) for (const addend *each = (own)->rule.at; (each)->a.of; (each)++)

/* ---- A rule for each node ---- */

static node_id weighted(graph *g, node_id weight, node_id by)
{
    return TIMES(weight, kdki_convert(g, REAL, by));
}

/* A linear operation is the sum of its operands times their slopes. Any other follows the chain rule. */
static series_rule rule_from_slopes(const planner *self, const call *at)
{
    graph *g = self->g;
    const operation_rules *rules = &kdki_rules[at->own.operation];
    series_rule rule = {.is_chain = !kdki_operations[at->own.operation].facts.is_linear};
    for (int k = 0, count = 0; rules->slope && k < 3; k++) {
        const node_id operand = at->own.operands[k];
        node_id slope = self->of[operand].moves ? rules->slope(g, at, k) : 0;
        if (slope && rules->gate) slope = SELECT(rules->gate(g, at, k), slope, NUMBER(0));
        if (slope) rule.at[count++] = rule.is_chain ? CHAIN(slope, operand) : TERM(slope, operand);
    }
    return rule;
}

static void make_integral(planner *self, node_id n, node_id speed, node_id rate)
{
    graph *g = self->g;
    self->of[n] = (node_series){
        {TIMES(speed, self->unit), .at = {TERM(NUMBER(1), rate)}}, true, .power = -1, .rate = rate};
}

/* f′ = Σ slope·a′ is k·f[k] = Σ slope * (j·a[j]). A copy of `a` stands for the last series. */
static void follow_chain_rule(planner *self, node_id n)
{
    graph *g = self->g;
    node_series *own = &self->of[n];
    const node_id speed = self->of[own->rule.at[0].b.of].speed;
    own->power = -1;
    own->rule.scale = NUMBER(1);
    if (speed && !own->rule.at[1].a.of) {
        make_integral(self, n, speed, own->rule.at[0].a.of);
        return;
    }
    for (addend *each = own->rule.at; each->a.of; each++) {
        const node_id a = each->b.of;
        each->b.of = kdki_add_node(g, (node){KDK_OP_COPY, g->nodes[a].type, .operands = {a}});
        if (each->b.of < self->room)
            self->of[each->b.of] = (node_series){{NUMBER(1), .at = {TERM(NUMBER(1), a)}}, true, .power = 1};
    }
}

static void find_rule(planner *self, node_id n)
{
    graph *g = self->g;
    const node own = g->nodes[n];
    const node_id *operands = own.operands;
    node_series *made = &self->of[n];
    if (made->moves ||
        !(self->of[operands[0]].moves | self->of[operands[1]].moves | self->of[operands[2]].moves))
        return;
    const call at = {own, kdki_convert(g, REAL, operands[0]), kdki_convert(g, REAL, operands[1]),
                     kdki_convert(g, REAL, operands[2]), kdki_convert(g, REAL, n)};
    const operation_rules *rules = &kdki_rules[own.operation];
    const series_rule given = rules->series ? rules->series(g, &at, n) : rule_from_slopes(self, &at);
    if (g->count >= self->room) return;
    made->moves = given.at[0].a.of;
    made->rule = (series_rule){given.scale, .is_chain = given.is_chain};
    addend *next = made->rule.at;
    bool has_products = false;
    for (const addend *each = given.at; each->a.of; each++) {
        addend kept = *each;
        if (kept.b.of && !given.is_chain && !self->of[kept.a.of].moves) kept.a = each->b, kept.b = each->a;
        if (!(given.is_chain || self->of[kept.a.of].moves) ||
            (kept.b.lacks_constant && !self->of[kept.b.of].moves))
            continue;
        if (kept.b.of && !self->of[kept.b.of].moves)
            kept = TERM(weighted(g, kept.weight, kept.b.of), kept.a.of);
        has_products |= kept.b.of != 0;
        *next++ = kept;
    }
    if (given.is_chain && made->moves) follow_chain_rule(self, n);
    if (has_products || !made->moves) return;
    made->rule.scale = 0;
    made->speed = NUMBER(0);
    for (addend *each = made->rule.at; each->a.of; each++) {
        const node_id speed = self->of[each->a.of].speed;
        if (given.scale) each->weight = TIMES(each->weight, given.scale);
        made->speed = made->speed && speed ? PLUS(made->speed, TIMES(each->weight, speed)) : 0;
    }
}

/* ---- Joining them ---- */

/* What is a multiple of another series needs none of its own. Where the constant term counts, it must be a
 * multiple in that too. */
static void skip_multiples(const planner *self, node_id *n, bool has_constant, node_id *weight)
{
    graph *g = self->g;
    for (;;) {
        const series_rule *rule = &self->of[*n].rule;
        const int operation = g->nodes[*n].operation;
        const bool scales =
            operation == KDK_OP_MULTIPLY || operation == KDK_OP_NEGATE || operation == KDK_OP_CONVERT;
        if (rule->scale || !rule->at[0].a.of || rule->at[0].b.of || rule->at[1].a.of ||
            (has_constant && !scales))
            return;
        *weight = TIMES(*weight, rule->at[0].weight);
        *n = rule->at[0].a.of;
    }
}

/* The products of one recurrence share a weight, so those of a chain rule with several keep theirs. */
static addend simplified(const planner *self, const node_series *whole, addend own)
{
    graph *g = self->g;
    if (own.b.of && !self->of[own.a.of].moves) return TERM(weighted(g, own.weight, own.a.of), own.b.of);
    if (whole->rule.is_chain && whole->rule.at[1].a.of) return own;
    skip_multiples(self, &own.a.of, own.b.of && !own.a.lacks_constant, &own.weight);
    if (own.b.of) skip_multiples(self, &own.b.of, !own.b.lacks_constant, &own.weight);
    if (own.a.of == own.b.of && own.a.lacks_constant == own.b.lacks_constant)
        own.weight = SCALED(2, own.weight);
    return own;
}

/* A factor counts twice, since it has to be kept. */
static void count_uses(planner *self, node_id n, uint32_t uses) /* NOLINT(misc-no-recursion): bounded */
{
    node_series *own = &self->of[n];
    if ((own->uses += uses) > uses) return;
    FOR_ADDENDS(each, own)
    {
        const addend used = simplified(self, own, *each);
        count_uses(self, used.a.of, used.b.of ? 2 : 1);
        if (used.b.of) count_uses(self, used.b.of, 2);
    }
}

static int32_t seed_row(planner *self, node_id value)
{
    series_plan *plan = self->plan;
    self->seeds[plan->seed_count] = kdki_convert(self->g, REAL, value);
    return plan->seed_rows[plan->seed_count++] = (int32_t)plan->row_count++;
}

/* An equal seed serves, if it is among the last. */
static int32_t row_of_weight(planner *self, node_id weight)
{
    for (uint32_t i = self->plan->seed_count, looked = 0; i-- > 0 && looked < 256; looked++)
        if (self->seeds[i] == weight) return self->plan->seed_rows[i];
    return seed_row(self, weight);
}

static int32_t row_of_series(planner *self, node_id n)
{
    graph *g = self->g;
    node_series *own = &self->of[n];
    if (own->row) return own->row - 1;
    self->queue[self->plan->count++] = n;
    own->row = seed_row(self, own->power > 0 ? NUMBER(0) : n) + 1;
    if (own->rate) seed_row(self, weighted(g, own->rule.scale, own->rate));
    self->plan->row_count = (uint32_t)(own->row + self->plan->order + 1);
    return own->row - 1;
}

static int32_t lag_of(const addend *product, int32_t delay)
{
    return delay + product->a.lacks_constant + product->b.lacks_constant;
}

/* Whether the recurrence can take in a node's addends, so that the node needs no series. */
static bool can_join(const planner *self, const recurrence *made, node_id n, node_id weight, int32_t delay)
{
    graph *g = self->g;
    const node_series *own = &self->of[n];
    if (own->uses > 1 || own->rule.scale) return false;
    const addend first = simplified(self, own, own->rule.at[0]);
    if (!first.b.of || made->products == made->last_product) return true;
    weight = TIMES(weight, first.weight);
    return made->lag == lag_of(&first, delay) &&
           (weight == self->product_weight || NEGATED(weight) == self->product_weight);
}

/* For now a term's weight has a node in place of its row. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded */
static void add_addends(planner *self, recurrence *made, node_id n, node_id weight, int32_t delay)
{
    graph *g = self->g;
    const node_series *own = &self->of[n];
    for (int wants_products = 1; wants_products >= 0; wants_products--) FOR_ADDENDS(each, own)
        {
            const addend next = simplified(self, own, *each);
            if (!self->of[next.a.of].moves || (next.b.of != 0) != wants_products) continue;
            const node_id whole = TIMES(weight, next.weight);
            if (next.b.of) {
                if (made->last_product == made->products) self->product_weight = whole;
                *made->last_product++ = (series_product){
                    row_of_series(self, next.a.of) + next.a.lacks_constant,
                    row_of_series(self, next.b.of) + next.b.lacks_constant, whole != self->product_weight};
                made->lag = lag_of(&next, delay);
            } else if (can_join(self, made, next.a.of, whole, delay)) {
                add_addends(self, made, next.a.of, whole, delay);
            } else {
                *made->last_term++ = (series_term){row_of_series(self, next.a.of) - delay, (int32_t)whole};
            }
        }
}

static bool is_power_of_two(const graph *g, node_id n)
{
    return is_constant(g, n) && fabs(frexp(g->nodes[n].constant, &(int){0})) == 0.5;
}

/* The first weight goes outside the sum if that rounds nothing, since it then costs little or nothing. */
static void place_weights(planner *self, recurrence *made, node_id first, const node_series *own)
{
    graph *g = self->g;
    const bool goes_outside = made->terms == made->last_term || is_power_of_two(g, first);
    const node_id scale =
        TIMES(own->rule.scale ? own->rule.scale : NUMBER(1), goes_outside ? first : NUMBER(1));
    made->weight = goes_outside ? NO_ROW : row_of_weight(self, first);
    for (series_term *each = made->terms; each < made->last_term; each++)
        each->weight =
            row_of_weight(self, TIMES(goes_outside ? RECIPROCAL(first) : NUMBER(1), (node_id)each->weight));
    node_id factor = scale, rest = is_constant(g, scale) ? 0 : kdki_split_factor(g, scale, &factor);
    if (!is_constant(g, factor)) rest = scale, factor = NUMBER(1);
    made->scale = rest ? row_of_weight(self, rest) : NO_ROW;
    made->has_factors = own->power || !is_number(g, factor, 1);
    for (int k = 1; k <= HIGHEST_ORDER; k++)
        made->factors[k] = node_at(g, factor).constant * (own->power < 0 ? 1.0 / k : own->power ? k : 1);
}

/* Operands come before their users. A slope need not, since only its lower orders are read. */
static recurrence make_recurrence(planner *self, node_id n, bool is_variable)
{
    graph *g = self->g;
    const node_series *own = &self->of[n];
    recurrence made = {own->row - 1, .products = self->products, .last_product = self->products,
                       .terms = self->terms, .last_term = self->terms};
    made.rank = own->rate ? !is_variable : own->power > 0 ? 2 * g->nodes[n].operands[0] + 1 : 2 * n;
    add_addends(self, &made, n, NUMBER(1), own->rate != 0);
    node_id first = self->product_weight;
    if (made.products == made.last_product) {
        /* With nothing to sum, it is 0 times its own last term. */
        const series_term leading =
            made.terms < made.last_term ? *made.terms++ : (series_term){made.out - 1, (int32_t)NUMBER(0)};
        made.leading = leading.first;
        first = (node_id)leading.weight;
    }
    place_weights(self, &made, first, own);
    self->products = made.last_product;
    self->terms = made.last_term;
    self->plan->integral_count += own->rate != 0;
    return made;
}

/* Ties go by row, since not every qsort is stable. */
static int compare_ranks(const void *a, const void *b)
{
    const recurrence *first = a, *second = b;
    return first->rank != second->rank ? (int)first->rank - (int)second->rank
                                       : (int)first->out - (int)second->out;
}

/* ---- The seeds ---- */

static kdk_status compile_seeds(const planner *self, size_t width)
{
    const graph *from = self->g;
    series_plan *plan = self->plan;
    OWNED graph g;
    kdki_start_like(&g, from);
    SCRATCH node_id *map = kdki_per_node(from, sizeof *map, &g);
    if (!map || !(plan->seeds = calloc(plan->seed_count / KDK_MAX_DIMENSION + 1, sizeof *plan->seeds)))
        return FAIL_MEMORY();
    kdki_count_uses(from, self->seeds, plan->seed_count, map);
    map[0] = 0;
    FOR_NODES(n, from) {
        const node *own = &from->nodes[n];
        if (!map[n]) continue;
        map[n] = kdki_operations[own->operation].facts.growth == AS_WAVE
                     ? kdki_apply(&g, KDK_OP_INLINE_SINE, map[own->operands[0]],
                                  kdki_constant(&g, REAL, own->operation == KDK_OP_COS || own->detail), 0)
                     : kdki_copy_node(&g, own, map);
    }
    for (uint32_t first = 0; first < plan->seed_count; first += KDK_MAX_DIMENSION) {
        for (uint32_t i = 0; i < KDK_MAX_DIMENSION; i++)
            g.outputs[i] = first + i < plan->seed_count ? map[self->seeds[first + i]] : 0;
        TRY(kdki_compile(&plan->seeds[first / KDK_MAX_DIMENSION].value, &g, width));
    }
    return KDK_OK;
}

static kdk_status find_rules(planner *self, const moving_input *inputs, size_t count)
{
    graph *g = self->g;
    for (const moving_input *each = inputs; each < inputs + count && g->count < self->room; each++) {
        make_integral(self, each->input, NUMBER(1), each->rate);
        if (is_constant(g, each->rate)) self->of[each->input].speed = each->rate;
    }
    for (node_id n = 1; n < g->count && g->count < self->room && !g->failure; n++) find_rule(self, n);
    if (g->count < self->room) return kdki_graph_status(g);
    return FAIL(KDK_ERROR_RANGE,
                "the series of these forces take over %d operations; use the method rkn8 or dop853",
                MOST_SERIES_NODES);
}

kdk_status kdki_plan_series(series_plan *plan, graph *g, const moving_input *inputs, size_t count,
                            size_t variable_count, int order, size_t width)
{
    const size_t room =
        g->tables[0] ? MOST_SERIES_NODES : smaller(NODES_OF_RULE * g->count, MOST_SERIES_NODES);
    SCRATCH node_series *of = kdki_array_create(room, sizeof *of);
    if (!of) return FAIL_MEMORY();
    planner self = {g, plan, of, room, .unit = kdki_input(g, REAL, KDK_IN_MORE, 0)};
    TRY(find_rules(&self, inputs, count));

    /* A node has at most three addends, and with their weights seven seeds. */
    const size_t nodes = g->count;
    SCRATCH node_id *lists = kdki_array_create(nodes, 8 * sizeof *lists);
    plan->recurrences = calloc(nodes, sizeof *plan->recurrences);
    self.products = plan->products = calloc(3 * nodes, sizeof *plan->products);
    self.terms = plan->terms = calloc(3 * nodes, sizeof *plan->terms);
    plan->seed_rows = calloc(7 * nodes, sizeof *plan->seed_rows);
    if (!lists || !plan->recurrences || !plan->products || !plan->terms || !plan->seed_rows)
        return FAIL_MEMORY();
    self.queue = lists;
    self.seeds = lists + nodes;
    plan->order = order;
    plan->variable_count = (uint32_t)variable_count;
    for (size_t i = 0; i < variable_count; i++) {
        count_uses(&self, inputs[i].input, 1);
        row_of_series(&self, inputs[i].input);
    }
    for (uint32_t i = 0; i < plan->count; i++)
        plan->recurrences[i] = make_recurrence(&self, self.queue[i], i < variable_count);
    qsort(plan->recurrences, plan->count, sizeof *plan->recurrences, compare_ranks);
    TRY(kdki_graph_status(g));
    return compile_seeds(&self, width);
}

void kdki_free_series(series_plan *plan)
{
    for (uint32_t i = 0; plan->seeds && i * KDK_MAX_DIMENSION < plan->seed_count; i++)
        kdki_free_program(&plan->seeds[i].value);
    free(plan->seeds);
    free(plan->recurrences);
    free(plan->products);
    free(plan->terms);
    free(plan->seed_rows);
}

/* ---- Before there is a plan ---- */

static float cost_of_node(const graph *g, const node *own, bool reads_velocity)
{
    const operation_facts *facts = &kdki_operations[own->operation].facts;
    const bool varies[] = {g->nodes[own->operands[0]].varies >= WITH_TIME,
                           g->nodes[own->operands[1]].varies >= WITH_TIME};
    const bool is_root = facts->power == 0.5;
    if (own->varies < WITH_TIME || own->operation == KDK_OP_INPUT) return 0;
    /* A root of the velocity is a speed, which has a corner at every turn. */
    if (facts->switches || !kdki_rules[own->operation].slope || (is_root && reads_velocity)) return INFINITY;
    if (facts->growth == AS_PRODUCT || facts->growth == AS_FMA)
        return !varies[0] || !varies[1] ? 0 : own->operands[0] == own->operands[1] ? 0.5F : 1;
    if (facts->growth == AS_QUOTIENT) return varies[1];
    if (facts->is_linear || own->head) return 0;
    /* A pair pays more for a function, at each of its stages. */
    return is_root ? 0.5F : own->varies == WITH_TIME ? 0.25F : 1.5F;
}

float kdki_series_cost(const graph *law)
{
    SCRATCH uint32_t *uses = kdki_array_create(law->count + 1, sizeof *uses);
    if (!uses) return NAN;
    kdki_count_uses(law, law->outputs, KDK_OUT_OUTSIDE, uses);
    float cost = 0;
    bool varies = false, reads_velocity = false;
    FOR_NODES(n, law) reads_velocity |= uses[n] && is_input(&law->nodes[n], KDK_IN_VELOCITY);
    FOR_NODES(n, law) {
        if (uses[n]) cost += 1.0F / 64 + cost_of_node(law, &law->nodes[n], reads_velocity);
        varies |= uses[n] && law->nodes[n].varies >= WITH_TIME;
    }
    for (int axis = 0; axis < 3; axis++) /* v × b */
        if (node_at(law, law->outputs[KDK_OUT_MAGNETIC + axis]).varies >= WITH_TIME) cost += 2;
    return varies || law->outputs[KDK_OUT_MAGNETIC] ? cost : 0;
}
