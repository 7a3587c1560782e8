/* Keys whose values have a name and parameters: NAME[:KEY=VALUE,...] on the command line. */
#include "io/description/key.h"

#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/base/json.h"
#include "io/base/number.h"

enum { DEFAULT_BODIES = 1000000, DEFAULT_SEED = 1, PART_SIZE = 1024 };

/* Cuts NAME[:KEY=VALUE,...] after the name, which may be a path with colons, and gives the rest or NULL. */
static char *cut_name(char *text)
{
    char *colon = NULL;
    for (char *at = text; *at && *at != '='; at++) colon = *at == ':' ? at : colon;
    if (!colon || memchr(colon, '/', strcspn(colon, "="))) return NULL;
    *colon = '\0';
    return colon + 1;
}

/* The commas of a point, as in center=1,2,3, part no pairs. Puts them back. */
static void rejoin_point(char **rest)
{
    while (*rest && kdk_io_parse_leading_number(*rest + strspn(*rest, " "), &(double){0})) {
        (*rest)[-1] = ',';
        strsep(rest, ",;");
    }
}

/* A list of coordinates becomes the same text. */
static bool spell_point(json_t *parameters)
{
    const json_t *point = json_object_get(parameters, "center"), *item;
    struct buffer text = {0};
    size_t i;
    json_array_foreach(point, i, item) {
        char *number = json_is_string(item) ? NULL : json_dumps(item, JSON_ENCODE_ANY);
        const char *own = number ? number : json_is_string(item) ? json_string_value(item) : "";
        if (!i || kdkio_buffer_append(&text, ",", 1)) kdkio_buffer_append(&text, own, strlen(own));
        free(number);
    }
    if (text.size) kdkio_put_member(parameters, "center", json_stringn_nocheck(text.bytes, text.size));
    kdkio_buffer_free(&text);
    return !kdkio_has_failed();
}

/* An angle's unit asks for no units of the run. */
static bool read_angle(const char *text, struct quantity *angle)
{
    struct unit unit;
    double number;
    const char *rest = kdkio_split_measure(text, &number);
    if (!rest || !kdkio_is_unit(rest, &unit) ||
        !same_dimension(kdkio_unit_dimension(&unit), (kdk_dimension){0}))
        return false;
    *angle = (struct quantity){number * kdkio_unit_size(&unit), NULL, NULL};
    return true;
}

/* Spaces around a key or a value mean nothing after a formula. Elsewhere they may belong to a file's name. */
static json_t *parse_pairs(const char *key, const char *name, char *text, bool may_repeat)
{
    const bool is_formula = kdkio_is_formula_kind(key);
    json_t *pairs = json_object();
    for (char *value; (value = strsep(&text, is_formula ? ",;" : ","));) {
        char *parameter = strsep(&value, "=");
        if (is_formula && !*(parameter = kdkio_trim(parameter)) && !value) continue;
        if (value && strcmp(parameter, "center") == 0) rejoin_point(&text);
        if (!value)
            fail_usage("`%s`: '%s' is not KEY=VALUE", key, parameter);
        else if (!may_repeat && json_object_get(pairs, parameter))
            fail_usage("`%s` %s: %s is given twice", key, name, parameter);
        else
            kdkio_put_member(pairs, parameter, kdkio_number_or_text(is_formula ? kdkio_trim(value) : value));
    }
    return pairs;
}

static bool check_members(const struct key *key, const json_t *object, const char *const *known,
                          const char *choices)
{
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        size_t i = 0;
        while (known[i] && strcmp(name, known[i]) != 0) i++;
        if (!known[i])
            return fail_usage("`%s`: unknown key '%s'; choose from %s", key->info.key, name, choices);
    }
    return true;
}

static json_t *add_force(const char *key, const char *member, const char *text, char *pairs,
                         const json_t *earlier)
{
    json_t *forces = earlier ? json_deep_copy(earlier) : json_array(), *force = json_object();
    kdkio_put_member(force, member, json_string_nocheck(text));
    if (pairs) kdkio_put_member(force, "parameters", parse_pairs(key, text, pairs, false));
    kdkio_put_item(forces, force);
    return kdkio_unless_failed(forces);
}

static json_t *parse_force(const struct key *key, char *text, const json_t *earlier)
{
    return add_force(key->info.key, "name", text, cut_name(text), earlier);
}

bool kdkio_is_formula_kind(const char *name)
{
    return strcmp(name, "potential") == 0 || strcmp(name, "acceleration") == 0;
}

json_t *kdkio_parse_formula(const char *kind, char *text, const json_t *earlier)
{
    const char *expression = strsep(&text, ";");
    return add_force(kind, kind, expression, text, earlier);
}

static bool read_dimensions(const struct key *key, const json_t *force, struct force_entry *entry)
{
    json_t *dimensions = json_object_get(force, "dimensions"), *value;
    if (!dimensions || json_is_null(dimensions)) return true;
    if (!json_is_object(dimensions) || !entry->formula)
        return kdkio_refuse_json(key, "dimensions", dimensions, "an object, beside a formula");
    const char *name, *text;
    json_object_foreach(dimensions, name, value)
        if (!kdkio_read_text(key, "dimensions", value, &text) ||
            !kdkio_library_ok(kdk_dimension_parse(text, &(kdk_dimension){0})) ||
            !(json_object_get(json_object_get(force, "parameters"), name) ||
              fail_usage("`%s`: %s has a dimension, but is not among the parameters", key->info.key, name)))
            return false;
    entry->dimensions = dimensions;
    return true;
}

/* A force has a name or a formula. */
static bool read_law(const struct key *key, const json_t *force, struct force_entry *entry)
{
    static const char *const members[] = {"name",       "potential",  "acceleration",
                                          "parameters", "dimensions", NULL};
    if (!json_is_object(force)) return kdkio_refuse_json(key, "entry", force, "an object with a name");
    if (!check_members(key, force, members, "name, parameters, potential, acceleration, dimensions"))
        return false;
    *entry = (struct force_entry){.name = "formula"};
    int given = 0;
    for (int i = 0; i < 3; i++) {
        const json_t *value = json_object_get(force, members[i]);
        if (!value || json_is_null(value)) continue;
        if (given++)
            return fail_usage("`%s`: a force has a name, a potential or an acceleration, not two",
                              key->info.key);
        if (i) entry->kind = members[i];
    }
    const char *member = entry->kind ? entry->kind : "name";
    return kdkio_read_text(key, member, json_object_get(force, member),
                           entry->kind ? &entry->formula : &entry->name);
}

static bool read_force(const struct key *key, const json_t *force, struct force_entry *entry)
{
    if (!read_law(key, force, entry) || !read_dimensions(key, force, entry)) return false;
    json_t *parameters = json_object_get(force, "parameters"), *value;
    if (parameters && !json_is_object(parameters) && !json_is_null(parameters))
        return kdkio_refuse_json(key, "parameters", parameters, "an object");
    if (!spell_point(parameters)) return false;
    if (json_object_size(parameters) > MAX_ASSIGNMENTS)
        return fail_usage("`%s` %s: a force has at most %d parameters", key->info.key, entry->name,
                          KDK_MAX_PARAMETERS);
    const char *parameter;
    json_object_foreach(parameters, parameter, value) {
        struct assignment *assignment = &entry->assignments[entry->count++];
        assignment->parameter = parameter;
        char part[PART_SIZE];
        snprintf(part, sizeof part, "%s: %s", entry->name, parameter);
        if (!kdkio_is_utf8(parameter))
            return fail_usage("`%s` %s cannot be a parameter's name", key->info.key, part);
        if (kdkio_is_quantity(value, &assignment->quantity)) continue;
        if (!json_string_length(value))
            return kdkio_refuse_json(key, part, value, "a finite number or @column");
        if (!names_tilt(parameter) || !read_angle(json_string_value(value), &assignment->quantity))
            assignment->quantity.file = json_string_value(value);
    }
    return true;
}

static bool store_forces(const struct key *key, const json_t *value, void *member)
{
    struct force_list *forces = member;
    if (!json_is_array(value)) return kdkio_refuse_json(key, NULL, value, "a list");
    if (json_array_size(value) > MAX_FORCES) return fail_usage("a run takes at most %d forces", MAX_FORCES);
    forces->count = (int)json_array_size(value);
    for (int i = 0; i < forces->count; i++)
        if (!read_force(key, json_array_get(value, (size_t)i), &forces->entries[i])) return false;
    return true;
}

static json_t *parse_generator(const struct key *key, char *text, const json_t *earlier)
{
    char *rest = cut_name(text);
    json_t *generator = json_pack("{s:n, s:i, s:i}", "kind", "n", DEFAULT_BODIES, "seed", DEFAULT_SEED);
    if (earlier && json_object_update(generator, (json_t *)earlier) != 0) kdkio_allocated(NULL);
    json_t *pairs = parse_pairs(key->info.key, text, rest, true), *value;
    check_members(key, pairs, (const char *[]){"n", "seed", NULL}, "n, seed");
    const char *name;
    json_object_foreach(pairs, name, value) kdkio_put_member(generator, name, json_incref(value));
    kdkio_put_member(generator, "kind", json_string_nocheck(text));
    json_decref(pairs);
    return kdkio_unless_failed(generator);
}

static bool store_generator(const struct key *key, const json_t *value, void *member)
{
    struct generator *generator = member;
    *generator = (struct generator){NULL, DEFAULT_BODIES, DEFAULT_SEED};
    const json_t *count = json_object_get(value, "n"), *seed = json_object_get(value, "seed");
    return (json_is_object(value) || kdkio_refuse_json(key, NULL, value, "an object with a kind")) &&
           check_members(key, value, (const char *[]){"kind", "n", "seed", NULL}, "kind, n, seed") &&
           kdkio_read_text(key, "kind", json_object_get(value, "kind"), &generator->kind) &&
           (!count || kdkio_read_whole(key, "n", count, 1, INT64_MAX, &generator->count)) &&
           (!seed || kdkio_read_whole(key, "seed", seed, 0, INT64_MAX, &generator->seed));
}

const struct value_type kdkio_forces_value = {"other", store_forces, .parse = parse_force};
const struct value_type kdkio_generator_value = {"other", store_generator, .parse = parse_generator};
