/* JSON as text. In memory a string may hold any bytes; in text, one that is not UTF-8 is {"bytes": [...]}. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

/* NULL on failure, with a message that starts with `what`. */
json_t *kdkio_parse_json(const char *text, size_t size, const char *what);
/* The same text for equal numbers, with few digits that keep every bit. The caller frees it. */
char *kdkio_print_json(const json_t *value);
/* A string for people and other programs: if the text is not UTF-8, its high bytes are spelled as \xE9. */
json_t *kdkio_legible_string(const char *text);
/* JSON has no NaN. */
json_t *kdkio_number_or_null(double value);
double kdkio_number_or_nan(const json_t *value);
bool kdkio_is_utf8(const char *text);
/* These take over the value, and fail if there was no memory for it. */
bool kdkio_put_member(json_t *object, const char *key, json_t *value);
bool kdkio_put_item(json_t *array, json_t *value);
/* Gives the value, or frees it and gives NULL after a failure. */
json_t *kdkio_unless_failed(json_t *value);
