/* Reads a formula's declarations, and then each of its components. */
#include "core/formula/parser.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_dimension(parser *self, formula_parameter *own)
{
    const char *start = self->at;
    char text[DIMENSION_SIZE];
    snprintf(text, sizeof text, "%.*s", (int)strcspn(start, "]"), start);
    self->at += strlen(text);
    own->is_bare = false;
    own->has_dimension = *text;
    if (*text && kdk_dimension_parse(text, &own->given))
        (void)REFUSE(start, "that is no dimension: write whole powers of L, T, M and Q, as in L^3/T^2");
    expect(self, "]");
}

static bool is_used(const parsed_formula *own, const char *name)
{
    for (const char *at = own->text; at < own->text + own->length;) {
        if (is_named(at, name)) return true;
        const bool is_exponent = is_digit(*at) && (at[1] | 32) == 'e' && !is_named(at + 1, "else");
        at += is_exponent ? 2 : name_length(at) ? name_length(at) : 1;
    }
    return false;
}

static void read_declaration(parser *self)
{
    parsed_formula *into = self->into;
    const char *start = next_token(self);
    const size_t length = name_length(start), index = self->declared_count;
    if (length == 0 || length >= NAME_SIZE || index == MOST_DECLARED) {
        (void)REFUSE(start, "expected a parameter's name, of under %d bytes; there can be %d", NAME_SIZE,
                     KDK_MAX_PARAMETERS);
        return;
    }
    formula_parameter *own = &self->declared[self->declared_count++];
    *own = (formula_parameter){.value = NAN, .is_bare = true};
    memcpy(own->name, start, length);
    self->at += length;
    if (takes(self, "=")) own->value = kdki_read_literal(self);
    if (takes(self, "[")) read_dimension(self, own);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (is_variable(self, i) && is_named(start, variables[i]))
            (void)REFUSE(start, "%s is a variable of the formula, so it cannot be given a value", own->name);
    for (size_t i = 0; i < index; i++)
        if (is_named(start, self->declared[i].name)) (void)REFUSE(start, "%s is given twice", own->name);
    /* A name without a value may be a setting of any force, such as its centre. */
    if (!is_used(into, own->name)) {
        if (!isnan(own->value))
            (void)REFUSE(start, "%s was given a value, but the formula has no such name", own->name);
    } else if (into->parameter_count == KDK_MAX_PARAMETERS) {
        (void)REFUSE(start, "a law can have %d parameters: write the others as numbers", KDK_MAX_PARAMETERS);
    } else {
        self->inputs[index] = kdki_input(&into->g, REAL, KDK_IN_PARAMETER, (uint32_t)into->parameter_count);
        into->parameters[into->parameter_count++] = *own;
    }
}

/* Counts them, and gives their extent without the brackets that may stand around them all. */
static int find_components(parser *self, const char **first, const char **last)
{
    const char *start = next_token(self), *end = self->end, *closing = NULL;
    while (end > start && strchr(" \t\r\n", end[-1])) end--;
    int commas[2] = {0, 0}, depth = 0;
    for (const char *at = start; at < end; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth == 0 && !closing) closing = at;
        const char *next = at + 1 + (*at == ',' ? strspn(at + 1, " \t\r\n") : 0);
        if (*at == ',' && (depth == 0 || depth == 1) && next < end && *next != ')' && *next != ']')
            commas[depth]++;
    }
    const bool is_wrapped =
        closing == end - 1 && ((*start == '(' && *closing == ')') || (*start == '[' && *closing == ']'));
    *first = start + is_wrapped;
    *last = end - is_wrapped;
    return 1 + commas[is_wrapped];
}

static void read_components(parser *self)
{
    parsed_formula *into = self->into;
    graph *g = &into->g;
    for (int i = 0; i < into->components; i++) {
        const char *start = next_token(self);
        node_id value = kdki_read_expression(self);
        if (into->kind == OF_EVENT && takes(self, "=")) {
            const node_id level = kdki_read_expression(self);
            value = made_at(self, start, MINUS(value, level));
        }
        g->outputs[i] = value;
        if (!takes(self, ",")) break;
    }
    const char *rest = next_token(self);
    if (rest < self->end)
        (void)REFUSE(
            rest,
            *rest == '#'
                ? "a formula cannot hold a comment"
                : "expected an operator: a formula has + - * / **, functions and `a if condition else b`");
}

kdk_status kdki_parse_formula(parsed_formula *into)
{
    const char *text = into->text, *first, *last;
    const size_t size = strnlen(text, MOST_FORMULA_BYTES + 1);
    if (size > MOST_FORMULA_BYTES)
        return FAIL(KDK_ERROR_RANGE, "a formula can have %d bytes", MOST_FORMULA_BYTES);
    into->length = strcspn(text, ";");
    SCRATCH parser *self = kdki_array_create(1, sizeof *self);
    if (!self || !(into->marks = calloc(size + 1, sizeof *into->marks))) return FAIL_MEMORY();
    *self = (parser){into, text, .end = text + into->length};
    into->components = find_components(self, &first, &last);
    self->axes = into->kind == OF_ACCELERATION ? into->components : 3;
    if (into->components > (into->kind == OF_ACCELERATION ? 3 : 1))
        return into->kind == OF_ACCELERATION
                   ? FAIL(KDK_ERROR_ARGUMENT,
                          "an acceleration has one component for each of 1 to 3 axes, not %d",
                          into->components)
                   : FAIL(KDK_ERROR_ARGUMENT, "%s is one expression, not %d",
                          into->kind == OF_EVENT ? "an event" : "a potential", into->components);
    self->at = text + into->length;
    self->end = text + size;
    while ((takes(self, ";") || takes(self, ",")) && next_token(self) < self->end) read_declaration(self);
    if (next_token(self) < self->end)
        (void)REFUSE(self->at, "expected a comma between parameters, as in 'gm=1, b=0.3'");
    TRY(self->status);
    self->at = first;
    self->end = last;
    read_components(self);
    return into->g.failure ? kdki_graph_status(&into->g) : self->status;
}

void kdki_free_parsed(parsed_formula *own)
{
    kdki_free_graph(&own->g);
    free(own->marks);
}

void kdki_free_formula(formula *own)
{
    if (!own) return;
    kdki_free_graph(&own->value);
    kdki_free_graph(&own->potential);
    free(own->text);
    free(own->inconsistency);
    free(own);
}
