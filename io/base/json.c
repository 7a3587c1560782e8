#include "io/base/json.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/base/number.h"

enum { DEEPEST = 16 };

bool kdkio_put_member(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new_nocheck(object, key, value) == 0 || kdkio_allocated(NULL);
}

bool kdkio_put_item(json_t *array, json_t *value)
{
    return json_array_append_new(array, value) == 0 || kdkio_allocated(NULL);
}

json_t *kdkio_unless_failed(json_t *value)
{
    if (kdkio_allocated(value) && !kdkio_has_failed()) return value;
    json_decref(value);
    return NULL;
}

bool kdkio_is_utf8(const char *text)
{
    json_auto_t *checked = json_string(text);
    return checked != NULL;
}

/* A copy of the tree, with what `replace` gives in place of each value for which that is not NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
static json_t *rewrite(json_t *value, json_t *(*replace)(const json_t *), int depth)
{
    if (depth > DEEPEST) fail_usage("the JSON is nested more than %d deep", DEEPEST);
    json_t *copy = kdkio_has_failed() ? json_null() : replace(value), *part;
    if (copy) return copy;
    if (!json_is_object(value) && !json_is_array(value)) return json_incref(value);
    copy = json_is_object(value) ? json_object() : json_array();
    const char *key;
    size_t index;
    json_object_foreach(value, key, part) kdkio_put_member(copy, key, rewrite(part, replace, depth + 1));
    json_array_foreach(value, index, part) kdkio_put_item(copy, rewrite(part, replace, depth + 1));
    return copy;
}

static json_t *bytes_as_string(const json_t *value)
{
    const json_t *bytes = json_object_size(value) == 1 ? json_object_get(value, "bytes") : NULL;
    size_t size = json_array_size(bytes);
    SCOPED(free_memory) char *text = size ? kdkio_allocate(size + 1, 1) : NULL;
    for (size_t i = 0; text && i < size; i++) {
        json_int_t byte = json_integer_value(json_array_get(bytes, i));
        if (byte < 1 || byte > UCHAR_MAX) fail_usage("\"bytes\" takes integers from 1 to %d", UCHAR_MAX);
        text[i] = (char)byte;
    }
    return json_string_nocheck(text);
}

json_t *kdkio_parse_json(const char *text, size_t size, const char *what)
{
    USE_C_LOCALE;
    json_error_t error;
    json_auto_t *written = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);
    if (!written)
        fail_usage("%s is not valid JSON: line %d, column %d: %s%s", what, error.line, error.column,
                   error.text, strstr(error.text, "integer") ? "; write it with an exponent" : "");
    return written ? kdkio_unless_failed(rewrite(written, bytes_as_string, 0)) : NULL;
}

static json_t *as_written(const json_t *value)
{
    double real = json_real_value(value);
    if (json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53 && (real != 0 || !signbit(real)))
        return json_integer((json_int_t)real);
    const char *text = json_string_value(value);
    if (!text || kdkio_is_utf8(text)) return NULL;
    json_t *bytes = json_array();
    for (; *text; text++) kdkio_put_item(bytes, json_integer((unsigned char)*text));
    return kdkio_allocated(json_pack("{s:o}", "bytes", bytes));
}

/* Jansson prints all reals with one number of digits, and with 17 of them 0.1 is hard to read. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
static int digits_needed(json_t *value)
{
    char text[KDK_NUMBER_SIZE];
    int digits = 0, exponent;
    const char *c = kdk_io_format_number(text, json_real_value(value)), *key;
    for (c += strspn(c, "-0."); *c && *c != 'e'; c++) digits += *c != '.';
    /* Doubles are closer together below a power of two, so its nearest 16 digits may be another's. */
    if (digits > 12 && fabs(frexp(json_real_value(value), &exponent)) == 0.5) return DBL_DECIMAL_DIG;
    json_t *part;
    size_t index;
    json_object_foreach(value, key, part) digits = (int)fmax(digits, digits_needed(part));
    json_array_foreach(value, index, part) digits = (int)fmax(digits, digits_needed(part));
    return (int)fmax(digits, DBL_DIG);
}

char *kdkio_print_json(const json_t *value)
{
    USE_C_LOCALE;
    json_auto_t *written = kdkio_unless_failed(rewrite((json_t *)value, as_written, 0));
    const int digits = digits_needed(written);
    return written ? kdkio_allocated(json_dumps(written, JSON_INDENT(2) | JSON_REAL_PRECISION(digits)))
                   : NULL;
}

json_t *kdkio_legible_string(const char *text)
{
    if (kdkio_is_utf8(text)) return json_string(text);
    enum { ESCAPE_SIZE = sizeof "\\xE9" };
    SCOPED(free_memory) char *spelled = kdkio_allocate(strlen(text) + 1, ESCAPE_SIZE);
    char *end = spelled;
    for (const unsigned char *c = (const unsigned char *)text; spelled && *c; c++)
        end += snprintf(end, ESCAPE_SIZE, *c > SCHAR_MAX ? "\\x%02X" : "%c", *c);
    return json_string(spelled);
}

json_t *kdkio_number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

double kdkio_number_or_nan(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}
