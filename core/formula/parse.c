/* Reads a formula by precedence climbing. The grammar is that of Python's expressions. */
#include "core/base/number.h"
#include "core/formula/formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECLARED = 2 * KDK_MAX_PARAMETERS };

typedef struct {
    parsed_formula *into;
    const char *at, *end;
    int depth, axes;
    kdk_status status;
    formula_parameter declared[MOST_DECLARED];
    node_id inputs[MOST_DECLARED]; /* of those that the formula uses */
    size_t declared_count;
} parser;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

kdk_status kdki_fail_at(const char *text, size_t byte, const char *format, ...)
{
    enum { SHOWN = 24 };
    char cause[MESSAGE_SIZE], near[4 * SHOWN + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    kdki_format(cause, format, arguments);
    va_end(arguments);
    size_t character = 1, length = strnlen(text + byte, SHOWN);
    for (size_t i = 0; i < byte; i++) character += !continues_character(text[i]);
    while (length < SHOWN + 3 && continues_character(text[byte + length])) length++;
    for (size_t i = 0; i < length; i++)
        near[i] = (char)((unsigned char)text[byte + i] < ' ' ? ' ' : text[byte + i]);
    if (length == 0) return FAIL(KDK_ERROR_ARGUMENT, "at the end of the formula: %s", cause);
    return FAIL(KDK_ERROR_ARGUMENT, "at character %zu of the formula, '%s%s': %s", character, near,
                text[byte + length] ? "..." : "", cause);
}

/* The first error stands, and from then on the text seems to have ended. */
#define REFUSE(place, ...)                                                                                   \
    (self->status = self->status                                                                             \
                        ? self->status                                                                       \
                        : kdki_fail_at(self->into->text, (size_t)((place)-self->into->text), __VA_ARGS__),   \
     self->at = self->end, (node_id)0)

/* ---- Tokens ---- */

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* In UTF-8: dashes, spaces, superscripts and signs of arithmetic, as they are pasted from a paper. */
static bool is_symbol(const char *at)
{
    const char *follow = *at == '\xe2'   ? "\x80\x81\x88\x89\x8b"
                         : *at == '\xc2' ? "\xa0\xb2\xb3\xb7\xb9"
                         : *at == '\xc3' ? "\x97\xb7"
                                         : "";
    return at[0] && at[1] && strchr(follow, at[1]);
}

static size_t name_length(const char *at)
{
    size_t length = 0;
    for (char byte; (byte = at[length]) && !is_symbol(at + length); length++)
        if (!(byte & 0x80 || byte == '_' || ((byte | 32) >= 'a' && (byte | 32) <= 'z') ||
              (length && is_digit(byte))))
            break;
    return length;
}

static const char *next_token(parser *self)
{
    while (self->at < self->end && strchr(" \t\r\n", *self->at)) self->at++;
    return self->at;
}

static bool is_named(const char *at, const char *name)
{
    return name_length(at) == strlen(name) && strncmp(at, name, strlen(name)) == 0;
}

static bool sees(parser *self, const char *token)
{
    const char *at = next_token(self);
    return at < self->end &&
           (name_length(token) ? is_named(at, token) : strncmp(at, token, strlen(token)) == 0);
}

static bool takes(parser *self, const char *token)
{
    const bool is_there = sees(self, token);
    if (is_there) self->at += strlen(token);
    return is_there;
}

static void expect(parser *self, const char *token)
{
    if (!takes(self, token)) (void)REFUSE(self->at, "expected '%s'", token);
}

__attribute__((noinline)) static double read_number(parser *self)
{
    const char *start = next_token(self);
    char digits[400];
    size_t count = 0;
    for (; self->at < self->end && count + 1 < sizeof digits; self->at++) {
        const char byte = *self->at;
        const bool is_sign = (byte == '+' || byte == '-') && (count == 0 || (digits[count - 1] | 32) == 'e');
        if (!is_digit(byte) && !is_sign && !strchr(".eE_", byte)) break;
        if ((byte | 32) == 'e' && !is_digit(self->at[1]) && self->at[1] != '+' && self->at[1] != '-') break;
        if (byte != '_') digits[count++] = byte;
    }
    digits[count] = '\0';
    double value;
    if (!kdki_read_number(digits, &value))
        (void)REFUSE(start, isinf(value) ? "the number is too large" : "expected a number");
    return value;
}

/* ---- Names ---- */

static const char *const variables[] = {"x", "y", "z", "vx", "vy", "vz", "t"};

static bool is_variable(const parser *self, size_t index)
{
    return index == 6 || (int)index % 3 < self->axes;
}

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

/* Keeps the place of the nodes that have just been made. */
static node_id made_at(parser *self, const char *place, node_id n)
{
    parsed_formula *into = self->into;
    if (self->status) return 0;
    into->marks[into->mark_count++] = (source_mark){into->g.count, (uint32_t)(place - into->text)};
    const double value = node_at(&into->g, n).constant;
    return isfinite(value) ? n
                           : REFUSE(place, "the result is %sno finite real number",
                                    isinf(value) ? "too large: it is " : "");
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
    if (start < self->end && (is_digit(*start) || *start == '.')) return NUMBER(read_number(self));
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

/* ---- The whole ---- */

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
    if (takes(self, "=")) own->value = read_number(self);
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
        node_id value = read_typed(self, CHOICE, REAL);
        if (into->kind == OF_EVENT && takes(self, "=")) {
            const node_id level = read_typed(self, CHOICE, REAL);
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
