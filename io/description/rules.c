#include "io/description/rules.h"

#include <math.h>
#include <stdlib.h>

#include "io/base/failure.h"
#include "io/base/json.h"
#include "io/description/description.h"
#include "io/description/key.h"
#include "io/description/measures.h"

enum { KEY_SIZE = 64 };

/* Defaults that apply only beside another key. */
static const struct {
    const char *beside, *key, *value;
} companions[] = {
    {"box", "boundary", "periodic"},
    {"every", "final_frame", "true"},
    {"at", "final_frame", "true"},
    {"checkpoint", "checkpoint_every", "300"},
};

static bool has(const json_t *description, const char *key)
{
    return json_object_get(description, key) != NULL;
}

static bool has_end(const json_t *description)
{
    return has(description, "steps") || has(description, "until");
}

/* They go into the description, so that a checkpoint and an .h5 file say which were used. */
static void suggest_kernels(const json_t *forces)
{
    const char *planets = getenv("KICKDRIFT_PLANETS"), *asteroids = getenv("KICKDRIFT_ASTEROIDS");
    json_t *force;
    size_t i;
    json_array_foreach(forces, i, force) {
        const char *name = json_string_value(json_object_get(force, "name"));
        if (!planets || !*planets || !name || strcmp(name, "solar-system") != 0) continue;
        if (!json_is_object(json_object_get(force, "parameters")))
            kdkio_put_member(force, "parameters", json_object());
        json_t *files = json_object_get(force, "parameters");
        if (!has(files, "planets") && kdkio_put_member(files, "planets", json_string_nocheck(planets)) &&
            asteroids && *asteroids && !has(files, "asteroids"))
            kdkio_put_member(files, "asteroids", json_string_nocheck(asteroids));
    }
}

static void fill_defaults(json_t *job, bool has_bodies)
{
    const bool is_demo = !has_bodies && !has(job, "bodies") && !has(job, "generate") && !has(job, "forces");
    /* As for a kdk_system. It is written out, since it decides which other keys apply. */
    kdkio_description_suggest(job, "method", has(job, "dt") || is_demo ? "verlet" : "adaptive");
    const bool adapts = kdkio_description_method(job)->adaptive;
    if (kdkio_description_method(job)->wants_float64) kdkio_description_suggest(job, "precision", "float64");
    if (!adapts && has(job, "tolerance")) kdkio_description_suggest(job, "max_halvings", "12");
    const json_t *at = json_object_get(job, "at");
    if (at && !has_end(job))
        kdkio_put_member(job, "until", json_deep_copy(json_array_get(at, json_array_size(at) - 1)));
    if (kdkio_holds_date(at) || kdkio_holds_date(json_object_get(job, "until")) ||
        kdkio_holds_date(json_object_get(job, "t0")))
        kdkio_description_set(job, "dates", "true");
    suggest_kernels(json_object_get(job, "forces"));
    if (is_demo) {
        kdkio_description_set(job, "generate", "disc");
        kdkio_description_set(job, "forces", "galaxy");
        const bool has_units = has(job, "units");
        if (!adapts) kdkio_description_suggest(job, "dt", has_units ? "0.5 Myr" : "0.5");
        if (!has_end(job) && !adapts) kdkio_description_set(job, "steps", "1000");
        if (!has_end(job)) kdkio_description_set(job, "until", has_units ? "500 Myr" : "500");
    }
    /* Naming the kind again keeps its count and seed, and adds those that it lacks. */
    const char *kind = json_string_value(json_object_get(json_object_get(job, "generate"), "kind"));
    if (kind) kdkio_description_set(job, "generate", kind);
    for (size_t i = 0; i < sizeof companions / sizeof *companions; i++)
        if (has(job, companions[i].beside))
            kdkio_description_suggest(job, companions[i].key, companions[i].value);
    for (size_t i = 0; kdkio_key_at(i); i++)
        if (kdkio_key_at(i)->fallback)
            kdkio_description_suggest(job, kdkio_key_at(i)->info.key, kdkio_key_at(i)->fallback);
}

json_t *kdkio_with_defaults(const json_t *description, bool has_bodies)
{
    json_t *filled = kdkio_description_overlay(description, NULL);
    if (filled) fill_defaults(filled, has_bodies);
    json_t *ordered = kdkio_description_overlay(filled, NULL);
    json_decref(filled);
    return ordered;
}

bool kdkio_check_name(const char *key, const char *name)
{
    kdk_system *empty = NULL;
    bool known = kdkio_library_ok(kdk_system_create(&empty, 0, 1, KDK_FLOAT64)) &&
                 kdkio_library_ok(kdk_system_configure(empty, key, 0, name));
    kdk_system_destroy(empty);
    return known;
}

static bool check_needs(const json_t *description)
{
    const kdk_setting *key;
    for (size_t i = 0; (key = kdk_key_at(i)); i++) {
        if (!key->needs || !has(description, key->key)) continue;
        const char *value = key->needs + strcspn(key->needs, "=");
        const int length = (int)(value - key->needs);
        char needed[KEY_SIZE];
        snprintf(needed, sizeof needed, "%.*s", length, key->needs);
        const char *given = json_string_value(json_object_get(description, needed));
        if (*value ? !given || strcmp(given, value + 1) != 0 : !has(description, needed))
            return fail_conflict("`%s` needs `%s`%s%s", key->key, needed, *value ? " " : "",
                                 value + !!*value);
    }
    return true;
}

kdk_status kdk_keys_check(const char *keys, bool *starts_in_float32)
{
    json_t *description = kdkio_parse_json(keys, strlen(keys), "the keys");
    json_t *filled = description && check_needs(description) ? kdkio_with_defaults(description, true) : NULL;
    *starts_in_float32 = !kdkio_description_method(filled)->wants_float64;
    json_decref(description);
    json_decref(filled);
    return kdkio_conclude();
}

bool kdkio_check_rules(const struct options *options, struct job_context context)
{
    bool adapts = options->adapts, halves = options_halve_steps(options);
    bool every = options->every != NOT_GIVEN, at = options_at_count(options) > 0;
    bool samples = options->samples != NOT_GIVEN, snapshots = options_want_snapshots(options);
    bool steps = options->steps != NOT_GIVEN, until = is_given(options->until);
    bool names_bodies = options->bodies || options->generate.kind, resumed = context.resumed;
    const struct {
        bool broken;
        const char *reason;
    } rules[] = {
        {options->bodies && options->generate.kind, "give a file of bodies or `generate`, not both"},
        {names_bodies && context.has_bodies && !resumed,
         "give bodies in memory, or a file or `generate`, not both"},
        {!names_bodies && !context.has_bodies, "`forces` needs bodies: give a file of them, or `generate`"},
        {!adapts && !is_given(options->dt),
         "this `method` needs a step: give `dt`, or leave both out for adaptive steps"},
        {adapts && !until, "with adaptive steps a run ends at a time: give `until`, or for fixed `steps` a "
                           "`dt` and no adaptive `method`"},
        {adapts && every,
         "with adaptive steps bodies share no steps for `every` to count: use `samples` or `at`"},
        {!steps && !until, "a run needs an end: give `steps` or `until`"},
        {steps && until, "give `steps` or `until`, not both"},
        {options->t0.column && (at || samples) && !until,
         "with a `t0` per body, bodies end `steps` at different times: use `every`, or give `until`"},
        {has_setting(options, "section") && !options->events && !options->plot && !context.takes_crossings &&
             !resumed,
         "the crossings of `section` need somewhere to go: give `events` or `plot`"},
        {options->allow_changed_force && !resumed, "`allow_changed_force` is for resuming a checkpoint"},
        {every && at, "give `every` or `at`, not both"},
        {samples && (every || at), "give `samples`, or `every` or `at`, not both"},
        {halves && snapshots,
         "`tolerance` cannot be combined with `every` or `at`: it runs each body again from the start, so "
         "there is no one run to take snapshots or `samples` of; `method` adaptive has one"},
        {halves && options->checkpoint,
         "`tolerance` cannot be combined with `checkpoint`: it runs each body "
         "again from the start, so there is no state on the way to save; `method` adaptive has one"},
        {snapshots && !options->output && !options->plot && !context.has_sink && !resumed,
         "snapshots need somewhere to go: give `output` or `plot`"},
        {snapshots && !options->output && has_setting(options, "section") && !context.has_sink && !resumed,
         "`plot` draws the `section`, so snapshots need an `output`"},
        {options->dt.column && every && until,
         "with a dt per body, bodies reach `until` at different steps: use `at`, or `every` with `steps`"},
        {options->dt.column && (at || samples) && !until,
         "with a dt per body, bodies end `steps` at different times: use `every`, or `at` with `until`"},
    };
    /* The rules depend on the method, so a misspelt one has to be told first. */
    if (!kdkio_check_name("method", setting_text(options, "method"))) return false;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].broken) return fail_conflict("%s", rules[i].reason);
    return check_needs(options->description);
}
