#include "io/description/lists.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/base/json.h"
#include "io/base/number.h"
#include "io/description/scalars.h"

static const double open_ends[] = {-INFINITY, INFINITY};

bool kdkio_is_listed(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0) return true;
    return false;
}

static json_t *extend(const json_t *earlier, char *text, const char *separator,
                      json_t *(*convert)(const char *))
{
    json_t *list = earlier ? json_deep_copy(earlier) : json_array();
    for (const char *item; (item = strsep(&text, separator));) kdkio_put_item(list, convert(item));
    return kdkio_unless_failed(list);
}

static json_t *parse_names(const struct key *key, char *text, const json_t *earlier)
{
    (void)key;
    return extend(earlier, text, ",", json_string_nocheck);
}

static const char *source_in(const char *quantity)
{
    static const char start[] = CLOSEST ":";
    return strncmp(quantity, start, strlen(start)) == 0 ? quantity + strlen(start) : NULL;
}

const char *kdkio_closest_source(const json_t *track)
{
    const char *source = NULL;
    for (size_t i = 0; !source && i < json_array_size(track); i++)
        source = source_in(json_string_value(json_array_get(track, i)));
    return source;
}

static bool check_tracked(const struct key *key, const json_t *track, const char *name)
{
    const char *source = source_in(name);
    if (source ? !*source : strcmp(name, CLOSEST) == 0)
        return fail_usage("`%s`: " CLOSEST " needs a source's row or name, as in " CLOSEST ":2",
                          key->info.key);
    if (source)
        return strcmp(source, kdkio_closest_source(track)) == 0 ||
               fail_usage("`%s`: a run follows the closest approach to one source, not to both %s and %s",
                          key->info.key, kdkio_closest_source(track), source);
    char choices[MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; kdk_tracked_name(i); i++) {
        if (strcmp(name, kdk_tracked_name(i)) == 0) return true;
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", i ? ", " : "", kdk_tracked_name(i));
    }
    return fail_usage("`%s`: unknown quantity '%s'; choose from %s", key->info.key, name, choices);
}

static bool store_track(const struct key *key, const json_t *value, void *member)
{
    *(const json_t **)member = value;
    const char *name;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!kdkio_read_text(key, NULL, json_array_get(value, i), &name) || !check_tracked(key, value, name))
            return false;
    return json_is_array(value) || kdkio_refuse_json(key, NULL, value, "a list of names");
}

static json_t *parse_times(const struct key *key, char *text, const json_t *earlier)
{
    (void)key;
    return extend(earlier, text, ",", kdkio_number_or_text);
}

static bool store_times(const struct key *key, const json_t *value, void *member)
{
    *(const json_t **)member = value;
    double time;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!kdkio_read_finite(key, json_array_get(value, i), &time)) return false;
    return json_array_size(value) || kdkio_refuse_json(key, NULL, value, "a list of one or more times");
}

static json_t *parse_intervals(const struct key *key, char *text, const json_t *earlier)
{
    (void)earlier;
    json_t *box = json_array();
    for (char *walls; (walls = strsep(&text, ","));) {
        if (!strchr(walls, ':') || strchr(walls, ':') != strrchr(walls, ':'))
            fail_usage("`%s` takes LO:HI, or one LO:HI for each axis, not '%s'", key->info.key, walls);
        kdkio_put_item(box, extend(NULL, walls, ":", kdkio_number_or_text));
    }
    return kdkio_unless_failed(box);
}

/* JSON has no infinity, so an open side is null. */
static json_t *parse_box(const struct key *key, char *text, const json_t *earlier)
{
    json_t *box = parse_intervals(key, text, earlier);
    for (size_t i = 0; i < 2 * json_array_size(box); i++) {
        json_t *walls = json_array_get(box, i / 2);
        const char *wall = json_string_value(json_array_get(walls, i % 2));
        double place;
        if (wall && strpbrk(wall, "iI") && kdkio_parse_number(wall, &place) && place == open_ends[i % 2])
            json_array_set_new(walls, i % 2, json_null());
    }
    return box;
}

static bool read_ends(const struct key *key, const json_t *pair, double ends[2])
{
    for (size_t side = 0; side < 2; side++) {
        const json_t *end = json_array_get(pair, side);
        ends[side] = open_ends[side];
        if (!json_is_null(end) && !kdkio_read_finite(key, end, &ends[side])) return false;
    }
    return true;
}

static bool store_box(const struct key *key, const json_t *value, void *member)
{
    static const char wanted[] = "a list of one [low, high], or of one for each axis";
    struct box *box = member;
    size_t axes = json_array_size(value);
    if (axes < 1 || axes > KDK_MAX_DIMENSION) return kdkio_refuse_json(key, NULL, value, wanted);
    box->axes = (int)axes;
    for (size_t axis = 0; axis < axes; axis++) {
        const json_t *walls = json_array_get(value, axis);
        if (json_array_size(walls) != 2) return kdkio_refuse_json(key, NULL, value, wanted);
        if (!read_ends(key, walls, box->walls[axis])) return false;
    }
    return true;
}

/* An end that is left empty is null. */
static json_t *parse_range(const struct key *key, char *text, const json_t *earlier)
{
    json_t *ranges = parse_intervals(key, text, earlier);
    for (size_t i = 0; i < 2 * json_array_size(ranges); i++) {
        json_t *ends = json_array_get(ranges, i / 2);
        const char *end = json_string_value(json_array_get(ends, i % 2));
        if (end && !*end) json_array_set_new(ends, i % 2, json_null());
    }
    return ranges;
}

static bool store_range(const struct key *key, const json_t *value, void *member)
{
    static const char wanted[] = "one [low, high] for both axes, or one for each and a third for the colours";
    *(const json_t **)member = value;
    size_t count = json_array_size(value);
    if (count < 1 || count > 3) return kdkio_refuse_json(key, NULL, value, wanted);
    for (size_t i = 0; i < count; i++) {
        const json_t *pair = json_array_get(value, i);
        double ends[2];
        if (json_array_size(pair) != 2) return kdkio_refuse_json(key, NULL, value, wanted);
        if (!read_ends(key, pair, ends)) return false;
        if (ends[0] >= ends[1])
            return fail_usage("`%s`: %.15g is not below %.15g; give the low end first", key->info.key,
                              ends[0], ends[1]);
    }
    return true;
}

/* The second name may have commas. */
static json_t *parse_two_names(const struct key *key, char *text, const json_t *earlier)
{
    (void)key, (void)earlier;
    const char *first = strsep(&text, ",");
    if (!text) return json_string_nocheck(first);
    return json_pack("[o, o]", json_string_nocheck(first), json_string_nocheck(text));
}

static bool store_two_names(const struct key *key, const json_t *value, void *member)
{
    const char **names = member;
    if (json_array_size(value) != 2) return kdkio_refuse_json(key, NULL, value, "two names, such as x,vx");
    return kdkio_read_text(key, NULL, json_array_get(value, 0), &names[0]) &&
           kdkio_read_text(key, NULL, json_array_get(value, 1), &names[1]);
}

const struct value_type kdkio_track_value = {"names", parse_names, store_track, NULL};
const struct value_type kdkio_times_value = {"times", parse_times, store_times, NULL};
const struct value_type kdkio_box_value = {"box", parse_box, store_box, NULL};
const struct value_type kdkio_range_value = {"other", parse_range, store_range, NULL};
const struct value_type kdkio_two_names_value = {"other", parse_two_names, store_two_names, NULL};
