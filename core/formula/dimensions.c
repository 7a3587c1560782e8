/* The dimensions of a formula's parameters solve a linear system, since the powers in a product add up. */
#include "core/formula/formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MASS = KDK_MAX_PARAMETERS, LENGTH, CHARGE, TIME, COLUMNS };
#define NEGLIGIBLE 1e-4F

/* The power of each parameter's dimension, and of each base. */
typedef struct {
    float of[COLUMNS];
} powers;

static const powers acceleration = {{[LENGTH] = 1, [TIME] = -2}}, energy = {{[LENGTH] = 2, [TIME] = -2}},
                    mass = {{[MASS] = 1}}, gm = {{[LENGTH] = 3, [TIME] = -2}}, pure = {{0}};

static powers combined(powers a, float factor, const powers *b)
{
    for (int i = 0; i < COLUMNS; i++) {
        a.of[i] += factor * b->of[i];
        if (fabsf(a.of[i]) < NEGLIGIBLE) a.of[i] = 0;
    }
    return a;
}

static bool are_equal(powers a, const powers *b)
{
    a = combined(a, -1, b);
    for (int i = 0; i < COLUMNS; i++)
        if (a.of[i] != 0) return false;
    return true;
}

static powers of_parameter(size_t index)
{
    powers own = pure;
    own.of[index] = 1;
    return own;
}

/* In reduced echelon form: rows[p] is 0, or else solves for p in terms of those that are left open. */
typedef struct {
    powers rows[KDK_MAX_PARAMETERS];
    uint8_t ranks[KDK_MAX_PARAMETERS]; /* one of a higher rank is left open first */
    bool is_inconsistent;
} equations;

static powers solved(const equations *all, powers value)
{
    for (int p = 0; p < KDK_MAX_PARAMETERS; p++)
        if (value.of[p] != 0) value = combined(value, -value.of[p], &all->rows[p]);
    return value;
}

static void equate(equations *all, powers a, const powers *b)
{
    const powers row = solved(all, combined(a, -1, b));
    int pivot = -1;
    for (int p = 0; p < KDK_MAX_PARAMETERS; p++)
        if (row.of[p] != 0 && (pivot < 0 || all->ranks[p] < all->ranks[pivot])) pivot = p;
    all->is_inconsistent |= pivot < 0 && !are_equal(row, &pure);
    if (pivot < 0) return;
    const powers unit = combined(pure, 1 / row.of[pivot], &row);
    for (int p = 0; p < KDK_MAX_PARAMETERS; p++)
        all->rows[p] = combined(all->rows[p], -all->rows[p].of[pivot], &unit);
    all->rows[pivot] = unit;
}

static powers of_input(uint32_t detail)
{
    if (kind_of(detail) == KDK_IN_PARAMETER) return of_parameter(index_of(detail));
    return (powers){
        {[LENGTH] = (float)(kind_of(detail) != KDK_IN_TIME),
         [TIME] = (float)((kind_of(detail) == KDK_IN_TIME) - (kind_of(detail) == KDK_IN_VELOCITY))}};
}

static powers dimension_of(equations *all, const graph *g, const node *own, const powers *known)
{
    const node_id *operands = own->operands;
    const powers *a = &known[operands[0]], *b = &known[operands[1]], *common = NULL;
    dimension_rule rule = kdki_operations[own->operation].facts.dimension;
    if (own->operation == KDK_OP_INPUT) return of_input(own->detail);
    if (rule == OF_PRODUCT || rule == OF_QUOTIENT) return combined(*a, rule == OF_PRODUCT ? 1 : -1, b);
    if (rule == OF_POWER && is_constant(g, operands[1]))
        return combined(pure, (float)g->nodes[operands[1]].constant, a);
    if (rule == OF_POWER || rule == OF_PURE_NUMBERS) common = &pure;
    /* 0 has any dimension. */
    for (int k = 0; k < 3; k++) {
        if (!operands[k] || g->nodes[operands[k]].type == MASK || is_number(g, operands[k], 0)) continue;
        if (common) equate(all, known[operands[k]], common);
        if (!common) common = &known[operands[k]];
    }
    return common && rule == LIKE_OPERANDS ? *common : pure;
}

/* Adds what those nodes demand, and that they have the dimension `whole` unless that is NULL. Gives the first
 * node that cannot be met, or 0. */
static node_id demand(equations *all, graph *g, const node_id *outputs, int count, const powers *whole)
{
    SCRATCH uint32_t *uses = kdki_per_node(g, sizeof *uses, g);
    SCRATCH powers *known = kdki_per_node(g, sizeof *known, g);
    if (!uses || !known) return 0;
    kdki_count_uses(g, outputs, (size_t)count, uses);
    FOR_NODES(n, g) {
        if (uses[n]) known[n] = dimension_of(all, g, &g->nodes[n], known);
        if (all->is_inconsistent) return n;
    }
    for (int i = 0; whole && i < count; i++)
        if (!is_number(g, outputs[i], 0)) equate(all, known[outputs[i]], whole);
    return 0;
}

static powers given_to(const formula_parameter *own)
{
    return (powers){{[MASS] = (float)own->given.mass,
                     [LENGTH] = (float)own->given.length,
                     [CHARGE] = (float)own->given.charge,
                     [TIME] = (float)own->given.time}};
}

static bool is_mass(const formula_parameter *own)
{
    return own->has_dimension && are_equal(given_to(own), &mass);
}

/* Fills what each declared value is to count as. A mass is G times it only if it must be. */
static kdk_status read_masses(const parsed_formula *own, const equations *of_pull, powers *readings)
{
    const formula_parameter *parameters = own->parameters;
    equations all = {0};
    for (size_t p = 0; p < own->parameter_count; p++)
        all.ranks[p] = is_mass(&parameters[p]) ? 2 : parameters[p].is_bare;
    for (size_t p = 0; p < own->parameter_count; p++) {
        readings[p] = given_to(&parameters[p]);
        equate(&all, of_pull->rows[p], &pure);
        if (parameters[p].has_dimension && !is_mass(&parameters[p]))
            equate(&all, of_parameter(p), &readings[p]);
    }
    for (size_t m = 0; !all.is_inconsistent && m < own->parameter_count; m++) {
        if (!is_mass(&parameters[m])) continue;
        if (are_equal(solved(&all, of_parameter(m)), &gm)) readings[m] = gm;
        for (size_t p = 0; p < own->parameter_count; p++)
            if (parameters[p].is_bare && all.rows[p].of[m] != 0)
                return FAIL(
                    KDK_ERROR_ARGUMENT,
                    "%s is a mass with a unit, and could stand for G times it, so %s needs one too, even "
                    "if it is a pure number",
                    parameters[m].name, parameters[p].name);
    }
    return KDK_OK;
}

static int write_side(char *text, const powers *own, float sign)
{
    int count = 0;
    *text = '\0';
    for (int base = MASS; base < COLUMNS; base++) {
        const int sixths = (int)fminf(6 * sign * own->of[base] + 0.5F, 5994);
        const int below = sixths % 6 == 0 ? 1 : sixths % 3 == 0 ? 2 : sixths % 2 == 0 ? 3 : 6;
        if (sign * own->of[base] <= 0) continue;
        text += sprintf(text, "%s%c", count++ ? " " : "", "MLQT"[base - MASS]);
        if (fabsf(6 * sign * own->of[base] - (float)sixths) > 10 * NEGLIGIBLE)
            text += sprintf(text, "^?");
        else if (sixths != 6)
            text += sprintf(text, below == 1 ? "^%d" : "^(%d/%d)", sixths * below / 6, below);
    }
    return count;
}

/* Where only a product is fixed, as in G·M, the earlier parameter takes all of it. */
static void write_dimensions(parsed_formula *own, const equations *all)
{
    for (size_t p = 0; p < own->parameter_count; p++) {
        char above[4 * sizeof " L^(5993/6)"], below[sizeof above];
        const powers found = solved(all, of_parameter(p));
        const int multiplied = write_side(above, &found, 1), divided = write_side(below, &found, -1);
        snprintf(own->parameters[p].dimension, DIMENSION_SIZE,
                 divided > 1 ? "%s/(%s)"
                 : divided   ? "%s/%s"
                             : "%s%s",
                 multiplied ? above : "1", below);
    }
}

static kdk_status refuse(parsed_formula *own, node_id culprit)
{
    size_t mark = 0;
    while (culprit && mark + 1 < own->mark_count && own->marks[mark].end <= culprit) mark++;
    for (size_t p = 0; p < own->parameter_count; p++) strcpy(own->parameters[p].dimension, "1");
    kdki_fail_at(own->text, culprit ? own->marks[mark].byte : 0,
                 "%s, so it has no units; make each constant that has a dimension a parameter",
                 culprit                     ? "the dimensions are inconsistent"
                 : own->kind == OF_POTENTIAL ? "its dimension is not that of a potential"
                                             : "its dimension is not that of an acceleration");
    return KDK_ERROR_CONFLICT;
}

kdk_status kdki_infer_dimensions(parsed_formula *own, const node_id *pull)
{
    enum { WITH_POTENTIAL, PULL_ALONE };
    const bool is_potential = own->kind == OF_POTENTIAL;
    equations demands[2] = {0};
    node_id culprit = demand(&demands[PULL_ALONE], &own->g, pull, is_potential ? 3 : own->components,
                             own->kind == OF_EVENT ? NULL : &acceleration);
    /* One such as log(r) is off by a constant only, so this need not hold. */
    if (is_potential) culprit = demand(&demands[WITH_POTENTIAL], &own->g, own->g.outputs, 1, &energy);
    TRY(kdki_graph_status(&own->g));
    if (!is_potential) demands[WITH_POTENTIAL] = demands[PULL_ALONE];
    if (demands[PULL_ALONE].is_inconsistent && demands[WITH_POTENTIAL].is_inconsistent)
        return refuse(own, culprit);

    powers readings[KDK_MAX_PARAMETERS];
    TRY(read_masses(own, &demands[demands[PULL_ALONE].is_inconsistent ? WITH_POTENTIAL : PULL_ALONE],
                    readings));
    /* Failing that, every mass is G times it. If the values still do not fit, converting them says which. */
    for (int attempt = 0;; attempt++) {
        equations all = demands[attempt % 2];
        for (size_t p = 0; attempt < 4 && p < own->parameter_count; p++)
            if (own->parameters[p].has_dimension)
                equate(&all, of_parameter(p),
                       attempt >= 2 && is_mass(&own->parameters[p]) ? &gm : &readings[p]);
        if (all.is_inconsistent) continue;
        write_dimensions(own, &all);
        return KDK_OK;
    }
}
