/* Keys with one value, and the pieces that other values are made of. */
#include "io/description/key.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/base/number.h"

enum { SHOWN_SIZE = 128 };

json_t *kdkio_number_or_text(const char *text)
{
    int64_t whole;
    double real;
    if (kdkio_parse_exact_integer(text, &whole)) return json_integer(whole);
    return kdkio_parse_number(text, &real) && isfinite(real) ? json_real(real) : json_string_nocheck(text);
}

static const char *show(const json_t *value, char shown[SHOWN_SIZE])
{
    double number;
    const char *text = json_string_value(value);
    if (text) {
        bool misleads = kdkio_parse_number(text, &number) && isfinite(number);
        snprintf(shown, SHOWN_SIZE, "%s'%.80s'", misleads ? "the text " : "", text);
        return shown;
    }
    if (json_is_number(value)) return kdk_io_format_number(shown, json_number_value(value));
    if (json_is_boolean(value)) return json_is_true(value) ? "true" : "false";
    return json_is_array(value) ? "this list" : json_is_object(value) ? "an object" : "nothing";
}

bool kdkio_refuse_json(const struct key *key, const char *part, const json_t *value, const char *wanted)
{
    char shown[SHOWN_SIZE];
    return fail_usage("`%s`%s%s must be %s, not %s", key->info.key, part ? " " : "", part ? part : "", wanted,
                      show(value, shown));
}

bool kdkio_read_text(const struct key *key, const char *part, const json_t *value, const char **text)
{
    *text = json_string_value(value);
    return (*text && **text) || kdkio_refuse_json(key, part, value, "a name");
}

bool kdkio_read_finite(const struct key *key, const json_t *value, double *number)
{
    char shown[SHOWN_SIZE];
    *number = json_number_value(value);
    return json_is_number(value) ||
           fail_usage("`%s`: %s is not a finite number", key->info.key, show(value, shown));
}

bool kdkio_read_whole(const struct key *key, const char *part, const json_t *value, int64_t minimum,
                      int64_t maximum, int64_t *whole)
{
    double real = json_real_value(value);
    bool exact = json_is_real(value) && real == floor(real) && fabs(real) <= LARGEST_COUNT;
    *whole = exact ? (int64_t)real : json_integer_value(value);
    char shown[SHOWN_SIZE];
    return ((exact || json_is_integer(value)) && *whole >= minimum && *whole <= maximum) ||
           fail_usage("`%s`%s%s: %s is not a whole number from %" PRId64 " to %" PRId64, key->info.key,
                      part ? " " : "", part ? part : "", show(value, shown), minimum, maximum);
}

bool kdkio_is_quantity(const json_t *value, struct quantity *quantity)
{
    const char *text = json_string_value(value);
    *quantity = (struct quantity){json_is_number(value) ? json_number_value(value) : NAN,
                                  text && text[0] == '@' && text[1] ? text + 1 : NULL, NULL};
    return quantity->column || json_is_number(value);
}

static json_t *convert_switch(const char *text)
{
    bool on = strcmp(text, "true") == 0;
    return on || strcmp(text, "false") == 0 ? json_boolean(on) : json_string_nocheck(text);
}

static bool store_switch(const struct key *key, const json_t *value, void *member)
{
    *(bool *)member = json_is_true(value);
    return json_is_boolean(value) || kdkio_refuse_json(key, NULL, value, "true or false");
}

static bool store_text(const struct key *key, const json_t *value, void *member)
{
    return kdkio_read_text(key, NULL, value, member);
}

static bool store_time(const struct key *key, const json_t *value, void *member)
{
    return kdkio_is_quantity(value, member) || kdkio_read_finite(key, value, member);
}

static bool store_positive(const struct key *key, const json_t *value, void *member)
{
    return kdkio_read_finite(key, value, member) &&
           (*(double *)member > 0 || kdkio_refuse_json(key, NULL, value, "above 0"));
}

static bool store_radius(const struct key *key, const json_t *value, void *member)
{
    struct quantity *radius = member;
    return (kdkio_is_quantity(value, radius) && radius->column) || store_positive(key, value, &radius->value);
}

static bool store_number(const struct key *key, const json_t *value, void *member)
{
    double *number = member;
    char range[SHOWN_SIZE];
    snprintf(range, sizeof range, "from %g to %g", key->info.minimum, key->info.maximum);
    return kdkio_read_finite(key, value, number) &&
           ((*number >= key->info.minimum && *number <= key->info.maximum) ||
            kdkio_refuse_json(key, NULL, value, range));
}

static bool store_whole(const struct key *key, const json_t *value, void *member)
{
    return kdkio_read_whole(key, NULL, value, (int64_t)key->info.minimum, (int64_t)key->info.maximum, member);
}

static bool store_step(const struct key *key, const json_t *value, void *member)
{
    struct quantity *step = member;
    return (kdkio_is_quantity(value, step) && step->value != 0) ||
           kdkio_refuse_json(key, NULL, value, "a finite number other than zero, or @column");
}

static bool store_precision(const struct key *key, const json_t *value, void *member)
{
    const char *name;
    return kdkio_read_text(key, NULL, value, &name) && kdkio_library_ok(kdk_precision_parse(name, member));
}

static bool store_units(const struct key *key, const json_t *value, void *member)
{
    const char *text;
    return kdkio_read_text(key, NULL, value, &text) && kdkio_units_read("`units`", text, member);
}

/* A quantity starts with its number. */
static const double no_number = NAN;
static const int64_t no_count = NOT_GIVEN;

const struct value_type kdkio_switch_value = {"switch", store_switch, .convert = convert_switch};
const struct value_type kdkio_text_value = {"name", store_text, .convert = json_string_nocheck};
const struct value_type kdkio_file_value = {"file", store_text, .convert = json_string_nocheck};
const struct value_type kdkio_event_value = {"event", store_text, .convert = json_string_nocheck};
const struct value_type kdkio_time_value = {"quantity", store_time, kdkio_number_or_text, NULL, &no_number};
const struct value_type kdkio_positive_value = {"positive", store_positive, kdkio_number_or_text, NULL,
                                                &no_number};
const struct value_type kdkio_radius_value = {"quantity", store_radius, kdkio_number_or_text, NULL,
                                              &no_number};
const struct value_type kdkio_whole_value = {"count", store_whole, kdkio_number_or_text, NULL, &no_count};
const struct value_type kdkio_step_value = {"quantity", store_step, kdkio_number_or_text, NULL, &no_number};
const struct value_type kdkio_precision_value = {"name", store_precision, .convert = json_string_nocheck};
const struct value_type kdkio_length_and_time_value = {"name", store_units, .convert = json_string_nocheck};
static const struct value_type number_value = {"number", store_number, kdkio_number_or_text, NULL,
                                               &no_number};

const struct value_type *kdkio_type_of_kind(const char *kind)
{
    const struct value_type *const types[] = {&kdkio_switch_value, &kdkio_text_value, &kdkio_event_value,
                                              &kdkio_positive_value, &kdkio_whole_value};
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++)
        if (strcmp(types[i]->kind, kind) == 0) return types[i];
    return &number_value;
}
