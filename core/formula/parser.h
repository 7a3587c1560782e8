/* The state of the parser, and the tokens that it reads. */
#pragma once

#include "core/formula/formula.h"

#include <math.h>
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

double kdki_read_literal(parser *self);
/* One whose value is a number, and not a condition. */
node_id kdki_read_expression(parser *self);

/* The first error stands, and from then on the text seems to have ended. */
#define REFUSE(place, ...)                                                                                   \
    (self->status = self->status                                                                             \
                        ? self->status                                                                       \
                        : kdki_fail_at(self->into->text, (size_t)((place)-self->into->text), __VA_ARGS__),   \
     self->at = self->end, (node_id)0)

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* In UTF-8: dashes, spaces, superscripts and signs of arithmetic, as they are pasted from a paper. */
static inline bool is_symbol(const char *at)
{
    const char *follow = *at == '\xe2'   ? "\x80\x81\x88\x89\x8b"
                         : *at == '\xc2' ? "\xa0\xb2\xb3\xb7\xb9"
                         : *at == '\xc3' ? "\x97\xb7"
                                         : "";
    return at[0] && at[1] && strchr(follow, at[1]);
}

static inline size_t name_length(const char *at)
{
    size_t length = 0;
    for (char byte; (byte = at[length]) && !is_symbol(at + length); length++)
        if (!(byte & 0x80 || byte == '_' || ((byte | 32) >= 'a' && (byte | 32) <= 'z') ||
              (length && is_digit(byte))))
            break;
    return length;
}

static inline const char *next_token(parser *self)
{
    while (self->at < self->end && strchr(" \t\r\n", *self->at)) self->at++;
    return self->at;
}

static inline bool is_named(const char *at, const char *name)
{
    return name_length(at) == strlen(name) && strncmp(at, name, strlen(name)) == 0;
}

static inline bool sees(parser *self, const char *token)
{
    const char *at = next_token(self);
    return at < self->end &&
           (name_length(token) ? is_named(at, token) : strncmp(at, token, strlen(token)) == 0);
}

static inline bool takes(parser *self, const char *token)
{
    const bool is_there = sees(self, token);
    if (is_there) self->at += strlen(token);
    return is_there;
}

static inline void expect(parser *self, const char *token)
{
    if (!takes(self, token)) (void)REFUSE(self->at, "expected '%s'", token);
}

static const char *const variables[] = {"x", "y", "z", "vx", "vy", "vz", "t"};

static inline bool is_variable(const parser *self, size_t index)
{
    return index == 6 || (int)index % 3 < self->axes;
}

/* Keeps the place of the nodes that have just been made. */
static inline node_id made_at(parser *self, const char *place, node_id n)
{
    parsed_formula *into = self->into;
    if (self->status) return 0;
    into->marks[into->mark_count++] = (source_mark){into->g.count, (uint32_t)(place - into->text)};
    const double value = node_at(&into->g, n).constant;
    return isfinite(value) ? n
                           : REFUSE(place, "the result is %sno finite real number",
                                    isinf(value) ? "too large: it is " : "");
}
