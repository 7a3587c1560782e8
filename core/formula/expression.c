/* Reads an expression by precedence climbing. The grammar is that of Python's. */
#include "core/formula/parser.h"

/* ---- Names ---- */

static node_id radius(graph *g, int axes)
{
    node_id sum = NUMBER(0);
    for (int axis = 0; axis < axes; axis++)
        sum = PLUS(sum, kdki_power(g, kdki_input(g, REAL, KDK_IN_POSITION, (uint32_t)axis), NUMBER(2)));
    return kdki_raise(g, sum, NUMBER(0.5));
}

__attribute__((noinline)) static node_id read_name(parser *self, const char *name)
{
    graph *g = &self->into->g;
    name_list known = {""};
    for (size_t i = 0; i < self->declared_count; i++)
        if (self->inputs[i] && is_named(name, self->declared[i].name)) return self->inputs[i];
    for (uint32_t i = 0; i < COUNT_OF(variables); i++) {
        if (!is_variable(self, i)) continue;
        kdki_list_name(&known, variables[i]);
        if (!is_named(name, variables[i])) continue;
        if (i / 3 == KDK_IN_VELOCITY && self->into->kind == OF_POTENTIAL)
            return REFUSE(name, "a potential cannot depend on the velocity; give the acceleration instead");
        return kdki_input(g, REAL, (kdk_input)(i / 3), i % 3);
    }
    if (is_named(name, "r") || is_named(name, "R"))
        return radius(g, *name == 'r' || self->axes < 2 ? self->axes : 2);
    if (is_named(name, "pi") || is_named(name, "π")) return NUMBER(M_PI);
    const int length = (int)name_length(name) % NAME_SIZE;
    return REFUSE(name, "unknown name '%.*s': give it a value, as in %.*s=1, or use one of %s, r, R, pi",
                  length, name, length, name, known.text);
}

/* ---- Functions ---- */

typedef enum { SQRT = KDK_OPERATION_COUNT, CBRT, LOG, LOG1P, LOG10, SIGN, TAN } compound;

static const struct {
    const char *name;
    int code; /* an operation, or a compound of those */
} functions[] = {{"abs", KDK_OP_ABS},   {"acos", KDK_OP_ACOS},   {"asin", KDK_OP_ASIN},
                 {"atan", KDK_OP_ATAN}, {"atan2", KDK_OP_ATAN2}, {"cbrt", CBRT},
                 {"cos", KDK_OP_COS},   {"cosh", KDK_OP_COSH},   {"erf", KDK_OP_ERF},
                 {"exp", KDK_OP_EXP},   {"expm1", KDK_OP_EXPM1}, {"floor", KDK_OP_FLOOR},
                 {"log", LOG},          {"log10", LOG10},        {"log1p", LOG1P},
                 {"max", KDK_OP_MAX},   {"min", KDK_OP_MIN},     {"sign", SIGN},
                 {"sin", KDK_OP_SIN},   {"sinh", KDK_OP_SINH},   {"sqrt", SQRT},
                 {"tan", TAN},          {"tanh", KDK_OP_TANH}};

/* A step may end beyond where an event's function is real, and a NaN there would hide a root before it. */
static node_id within_domain(graph *g, int code, node_id a)
{
    if (node_at(g, a).varies < WITH_TIME) return a;
    if (code == KDK_OP_ASIN || code == KDK_OP_ACOS) return OF2(MIN, OF2(MAX, a, NUMBER(-1)), NUMBER(1));
    if (code == LOG || code == LOG10) return OF2(MAX, a, NUMBER(0x1p-126));
    if (code == LOG1P) return OF2(MAX, a, NUMBER(0x1p-24 - 1));
    return code == SQRT ? OF2(MAX, a, NUMBER(0)) : a;
}

static node_id apply_function(graph *g, int code, node_id a)
{
    const node_id zero = NUMBER(0);
    switch (code) {
    case SQRT: return kdki_raise(g, a, NUMBER(0.5));
    case CBRT: return is_constant(g, a) ? OF(CBRT, a) : kdki_raise(g, a, NUMBER(1. / 3));
    case LOG: return kdki_logarithm(g, a);
    case LOG1P: return is_constant(g, a) ? OF(INLINE_LOG1P, a) : kdki_logarithm(g, PLUS(NUMBER(1), a));
    case LOG10: return SCALED(M_LOG10E, kdki_logarithm(g, a));
    case SIGN: return SELECT(OF2(LESS, zero, a), NUMBER(1), SELECT(OF2(LESS, a, zero), NUMBER(-1), zero));
    case TAN: {
        const node_id sine = OF(SIN, a);
        return TIMES(sine, kdki_raise(g, OF(COS, a), NUMBER(-1)));
    }
    default: return kdki_apply(g, (kdk_operation)code, a, 0, 0);
    }
}

/* ---- Expressions ---- */
/* NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_NESTING */

typedef enum {
    CHOICE,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    COMPARISON,
    SUM,
    PRODUCT,
    SIGNED,
    POWER
} precedence;

static node_id read_expression(parser *self, precedence least);

static node_id as_type(parser *self, const char *start, node_id n, node_type type)
{
    if (node_at(&self->into->g, n).type == type) return n;
    if (type == REAL && self->into->kind == OF_EVENT)
        return REFUSE(start, "an event is an equation, as in x = 0:down");
    return REFUSE(start, type == MASK ? "that is no condition: use <, <=, > or >=, joined by `and` or `or`"
                                      : "a condition is no number: write `a if condition else b`");
}

static node_id read_typed(parser *self, precedence least, node_type type)
{
    const char *start = next_token(self);
    return as_type(self, start, read_expression(self, least), type);
}

/* Apart, as read_name is, so that the list is not on the stack at every level of nesting. */
__attribute__((noinline)) static node_id refuse_function(parser *self, const char *name)
{
    name_list known = {""};
    for (size_t i = 0; i < COUNT_OF(functions); i++) kdki_list_name(&known, functions[i].name);
    return REFUSE(name, "a formula cannot use the function '%.*s'; it has %s",
                  (int)name_length(name) % NAME_SIZE, name, known.text);
}

static node_id read_call(parser *self, const char *name)
{
    graph *g = &self->into->g;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!is_named(name, functions[i].name)) continue;
        const int code = functions[i].code, folds = code == KDK_OP_MIN || code == KDK_OP_MAX;
        node_id value = read_typed(self, CHOICE, REAL);
        int count = 1;
        for (; takes(self, ",") && !sees(self, ")"); count++) {
            const node_id next = read_typed(self, CHOICE, REAL);
            if (folds || code == KDK_OP_ATAN2) value = kdki_apply(g, (kdk_operation)code, value, next, 0);
        }
        expect(self, ")");
        if (folds ? count < 2 : count != 1 + (code == KDK_OP_ATAN2))
            return REFUSE(name, "that is the wrong number of arguments for %s", functions[i].name);
        if (self->into->kind == OF_EVENT) value = within_domain(g, code, value);
        return count == 1 ? apply_function(g, code, value) : value;
    }
    return refuse_function(self, name);
}

static node_id read_operand(parser *self, precedence least)
{
    graph *g = &self->into->g;
    const char *start = next_token(self);
    if (takes(self, "-")) return made_at(self, start, NEGATED(read_typed(self, SIGNED, REAL)));
    if (takes(self, "+")) return read_typed(self, SIGNED, REAL);
    if (least <= NEGATION && takes(self, "not")) return OF(NOT, read_typed(self, NEGATION, MASK));
    if (takes(self, "(")) {
        const node_id inner = read_expression(self, CHOICE);
        expect(self, ")");
        return inner;
    }
    if (start < self->end && (is_digit(*start) || *start == '.')) return NUMBER(kdki_read_literal(self));
    if (start == self->end || !name_length(start))
        return REFUSE(start, "expected a number, a name, a bracket or a plain - sign");
    self->at += name_length(start);
    if (sees(self, "."))
        return REFUSE(start, "a name cannot hold a point; write sqrt(x), and not np.sqrt(x)");
    for (size_t i = 0; sees(self, "^") && i < COUNT_OF(functions); i++)
        if (is_named(start, functions[i].name) &&
            !strstr(self->into->text + self->into->length, functions[i].name))
            return REFUSE(start, "a function's power follows its bracket, as in sin(x)^2");
    return made_at(self, start, takes(self, "(") ? read_call(self, start) : read_name(self, start));
}

/* a < b <= c holds where both do. Gives 0 if no comparison follows. */
static node_id read_comparisons(parser *self, const char *start, node_id left)
{
    static const char *const signs[] = {"<=", ">=", "<", ">", "==", "!="};
    graph *g = &self->into->g;
    node_id all = 0;
    for (size_t i = 0; i < COUNT_OF(signs);) {
        const char *place = next_token(self);
        if (!takes(self, signs[i++])) continue;
        const node_id right = read_typed(self, SUM, REAL), swaps = *place == '>';
        const kdk_operation which = i <= 2 ? KDK_OP_AT_MOST : i <= 4 ? KDK_OP_LESS : KDK_OP_EQUAL;
        left = as_type(self, start, left, REAL);
        node_id one =
            made_at(self, place, kdki_apply(g, which, swaps ? right : left, swaps ? left : right, 0));
        if (*place == '!') one = OF(NOT, one);
        all = all ? BOTH(all, one) : one;
        left = right;
        i = 0;
    }
    return all;
}

static const struct {
    const char *sign;
    precedence own, right;
} operators[] = {{"**", POWER, SIGNED},
                 {"^", POWER, SIGNED},
                 {"*", PRODUCT, SIGNED},
                 {"/", PRODUCT, SIGNED},
                 {"+", SUM, PRODUCT},
                 {"-", SUM, PRODUCT},
                 {"and", CONJUNCTION, NEGATION},
                 {"or", DISJUNCTION, CONJUNCTION}};

static node_id apply_operator(graph *g, size_t index, node_id a, node_id b)
{
    if (operators[index].own == POWER) return kdki_raise(g, a, b);
    switch (*operators[index].sign) {
    case '*': return kdki_product(g, a, b);
    case '/':
        return is_constant(g, b) && (is_constant(g, a) || is_number(g, b, 0))
                   ? OF2(DIVIDE, is_constant(g, a) ? a : NUMBER(1), b)
                   : kdki_product(g, a, kdki_raise(g, b, NUMBER(-1)));
    case '+': return PLUS(a, b);
    case '-': return MINUS(a, b);
    default: return kdki_join(g, operators[index].own == CONJUNCTION ? KDK_OP_AND : KDK_OP_OR, a, b);
    }
}

/* Gives 0 if nothing follows that binds so tightly. */
static node_id read_operation(parser *self, precedence least, const char *start, node_id left)
{
    graph *g = &self->into->g;
    const char *place = next_token(self);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (!sees(self, operators[i].sign)) continue;
        if (operators[i].own < least) return 0;
        takes(self, operators[i].sign);
        const node_type type = operators[i].own < COMPARISON ? MASK : REAL;
        left = as_type(self, start, left, type);
        return made_at(self, place, apply_operator(g, i, left, read_typed(self, operators[i].right, type)));
    }
    if (least > CHOICE || !takes(self, "if"))
        return least <= COMPARISON ? read_comparisons(self, start, left) : 0;
    left = as_type(self, start, left, REAL);
    const node_id condition = read_typed(self, DISJUNCTION, MASK);
    expect(self, "else");
    const node_id other = read_typed(self, CHOICE, REAL);
    return made_at(self, place, SELECT(condition, left, other));
}

static node_id read_expression(parser *self, precedence least)
{
    const char *start = next_token(self);
    if (++self->depth > DEEPEST_NESTING)
        return REFUSE(start, "a formula can be nested %d deep", DEEPEST_NESTING);
    node_id value = read_operand(self, least);
    for (node_id next; (next = read_operation(self, least, start, value));) value = next;
    self->depth--;
    return value;
}
/* NOLINTEND(misc-no-recursion) */

node_id kdki_read_expression(parser *self)
{
    return read_typed(self, CHOICE, REAL);
}
