/* Keys whose value is a list, which the command line separates by commas. */
#include "io/description/key.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/base/json.h"
#include "io/base/number.h"

static const double open_ends[] = {-INFINITY, INFINITY};

static json_t *parse_list(const struct key *key, char *text, const json_t *earlier)
{
    json_t *list = earlier ? json_deep_copy(earlier) : json_array();
    for (const char *item; (item = strsep(&text, ","));) kdkio_put_item(list, key->type->convert(item));
    return kdkio_unless_failed(list);
}

const char *kdkio_closest_source(const char *quantity)
{
    static const char start[] = CLOSEST ":";
    return strncmp(quantity, start, strlen(start)) == 0 ? quantity + strlen(start) : NULL;
}

size_t kdkio_count_closest(const json_t *track)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(track); i++)
        count += kdkio_closest_source(json_string_value(json_array_get(track, i))) != NULL;
    return count;
}

static bool check_tracked(const struct key *key, const char *name)
{
    const char *source = kdkio_closest_source(name);
    if (source ? !*source : strcmp(name, CLOSEST) == 0)
        return fail_usage("`%s`: " CLOSEST " needs a source's row or name, as in " CLOSEST ":2",
                          key->info.key);
    if (source) return true;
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
        if (!kdkio_read_text(key, NULL, json_array_get(value, i), &name) || !check_tracked(key, name))
            return false;
    return json_is_array(value) || kdkio_refuse_json(key, NULL, value, "a list of names");
}

static bool store_times(const struct key *key, const json_t *value, void *member)
{
    *(const json_t **)member = value;
    double time;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!kdkio_read_finite(key, json_array_get(value, i), &time)) return false;
    return json_array_size(value) || kdkio_refuse_json(key, NULL, value, "a list of one or more times");
}

/* JSON has no infinity, so an open end is null. A range leaves it empty, and a box spells it out. */
static json_t *convert_end(const struct key *key, const char *text, int side)
{
    double end;
    const bool is_open =
        key->type == &kdkio_range_value
            ? !*text
            : strpbrk(text, "iI") && kdkio_parse_number(text, &end) && end == open_ends[side];
    return is_open ? json_null() : kdkio_number_or_text(text);
}

static json_t *parse_intervals(const struct key *key, char *text, const json_t *earlier)
{
    (void)earlier;
    json_t *list = json_array();
    for (char *high; (high = strsep(&text, ","));) {
        if (!strchr(high, ':') || strchr(high, ':') != strrchr(high, ':')) {
            fail_usage("`%s` takes LO:HI, or one LO:HI for each axis, not '%s'", key->info.key, high);
            break;
        }
        const char *low = strsep(&high, ":");
        kdkio_put_item(list, json_pack("[o, o]", convert_end(key, low, 0), convert_end(key, high, 1)));
    }
    return kdkio_unless_failed(list);
}

static bool read_intervals(const struct key *key, const json_t *value, size_t most, const char *wanted,
                           struct box *box)
{
    const size_t count = json_array_size(value);
    if (count < 1 || count > most) return kdkio_refuse_json(key, NULL, value, wanted);
    box->axes = (int)count;
    for (size_t i = 0; i < 2 * count; i++) {
        const json_t *pair = json_array_get(value, i / 2), *end = json_array_get(pair, i % 2);
        if (json_array_size(pair) != 2) return kdkio_refuse_json(key, NULL, value, wanted);
        box->walls[i / 2][i % 2] = open_ends[i % 2];
        if (!json_is_null(end) && !kdkio_read_finite(key, end, &box->walls[i / 2][i % 2])) return false;
    }
    return true;
}

static bool store_box(const struct key *key, const json_t *value, void *member)
{
    return read_intervals(key, value, KDK_MAX_DIMENSION, "a list of one [low, high], or of one for each axis",
                          member);
}

static bool store_range(const struct key *key, const json_t *value, void *member)
{
    struct box *view = member;
    if (!read_intervals(key, value, 3,
                        "one [low, high] for both axes, or one for each and a third for the colours", view))
        return false;
    for (int i = 0; i < view->axes; i++)
        if (view->walls[i][0] >= view->walls[i][1])
            return fail_usage("`%s`: %.15g is not below %.15g; give the low end first", key->info.key,
                              view->walls[i][0], view->walls[i][1]);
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

const struct value_type kdkio_track_value = {"names", store_track, json_string_nocheck, .parse = parse_list};
const struct value_type kdkio_times_value = {"times", store_times, kdkio_number_or_text, .parse = parse_list};
const struct value_type kdkio_box_value = {"box", store_box, .parse = parse_intervals};
const struct value_type kdkio_range_value = {"other", store_range, .parse = parse_intervals};
const struct value_type kdkio_two_names_value = {"other", store_two_names, .parse = parse_two_names};
