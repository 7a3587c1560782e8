/* Every flag: its name, its line of help, and how its value is read. */
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "cli/number.h"
#include "cli/options.h"
#include "cli/report.h"

#define LARGEST_COUNT (INT64_C(1) << 53)

const char *const tracked_names[TRACKED_QUANTITIES] = {"rmin", "rmax", "zmax", "energy"};

static void *member_of(struct options *options, const struct flag *flag)
{
    return (char *)options + flag->member;
}

static bool read_finite(const char *flag, const char *text, double *value)
{
    return (parse_number(text, value) && isfinite(*value)) ||
           fail_usage("--%s: '%s' is not a finite number", flag, text);
}

/* 1e6 is a whole number too. */
static bool read_whole(const char *what, const char *text, int64_t minimum, int64_t maximum, int64_t *whole)
{
    bool valid = parse_exact_integer(text, whole);
    double value;
    if (!valid && parse_number(text, &value) && value == floor(value) && fabs(value) <= LARGEST_COUNT) {
        *whole = (int64_t)value;
        valid = true;
    }
    return (valid && *whole >= minimum && *whole <= maximum) ||
           fail_usage("--%s: '%s' is not a whole number from %" PRId64 " to %" PRId64, what, text, minimum,
                      maximum);
}

static bool read_quantity(const char *text, struct quantity *quantity)
{
    *quantity = (struct quantity){NAN, text[0] == '@' && text[1] ? text + 1 : NULL};
    return quantity->column || (parse_number(text, &quantity->value) && isfinite(quantity->value));
}

/* Cuts NAME[:KEY=VALUE,...] after the name, which may be a path with colons, and gives the rest or NULL. */
static char *cut_name(char *text)
{
    char *colon = memrchr(text, ':', strcspn(text, "="));
    if (!colon || memchr(colon, '/', strcspn(colon, "="))) return NULL;
    *colon = '\0';
    return colon + 1;
}

/* Cuts KEY=VALUE after the key, and gives the value or NULL. */
static char *cut_key(const char *flag, char *pair)
{
    char *equals = strchr(pair, '=');
    if (!equals) {
        fail_usage("--%s: '%s' is not KEY=VALUE", flag, pair);
        return NULL;
    }
    *equals = '\0';
    return equals + 1;
}

static bool parse_switch(struct options *options, const struct flag *flag, const char *value)
{
    (void)value;
    return *(bool *)member_of(options, flag) = true;
}

static bool parse_text(struct options *options, const struct flag *flag, const char *value)
{
    *(const char **)member_of(options, flag) = value;
    return true;
}

static bool parse_finite(struct options *options, const struct flag *flag, const char *value)
{
    return read_finite(flag->name, value, member_of(options, flag));
}

static bool parse_positive(struct options *options, const struct flag *flag, const char *value)
{
    double *number = member_of(options, flag);
    return read_finite(flag->name, value, number) &&
           (*number > 0 || fail_usage("--%s must be above 0, not %s", flag->name, value));
}

static bool parse_whole(struct options *options, const struct flag *flag, const char *value)
{
    return read_whole(flag->name, value, flag->minimum, flag->maximum, member_of(options, flag));
}

static bool parse_dt(struct options *options, const struct flag *flag, const char *value)
{
    return (read_quantity(value, &options->dt) && options->dt.value != 0) ||
           fail_usage("--%s must be a finite number other than zero, or @column, not '%s'", flag->name,
                      value);
}

static bool parse_precision(struct options *options, const struct flag *flag, const char *value)
{
    return library_ok(kdk_precision_parse(value, member_of(options, flag)));
}

static bool parse_force(struct options *options, const struct flag *flag, const char *value)
{
    if (options->force_count == MAX_FORCES) return fail_usage("a run takes at most %d forces", MAX_FORCES);
    char *name = options_keep(options, value);
    if (!name) return false;
    struct spec *force = &options->forces[options->force_count++];
    force->name = name;
    for (char *rest = cut_name(name), *key; (key = strsep(&rest, ","));) {
        const char *text = cut_key(flag->name, key);
        if (!text) return false;
        for (int i = 0; i < force->count; i++)
            if (strcmp(force->settings[i].key, key) == 0)
                return fail_usage("--force %s: %s is given twice", name, key);
        if (force->count == KDK_MAX_PARAMETERS)
            return fail_usage("--force %s: a force has at most %d parameters", name, KDK_MAX_PARAMETERS);
        struct setting *setting = &force->settings[force->count++];
        setting->key = key;
        if (!read_quantity(text, &setting->quantity))
            return fail_usage("--force %s: %s must be a finite number or @column, not '%s'", name, key, text);
    }
    return true;
}

static bool parse_generate(struct options *options, const struct flag *flag, const char *value)
{
    char *kind = options_keep(options, value);
    if (!kind) return false;
    options->kind = kind;
    for (char *rest = cut_name(kind), *key; (key = strsep(&rest, ","));) {
        const char *text = cut_key(flag->name, key);
        if (!text) return false;
        if (strcmp(key, "n") == 0) {
            if (!read_whole("generate n", text, 1, INT64_MAX, &options->generated)) return false;
        } else if (strcmp(key, "seed") == 0) {
            if (!read_whole("generate seed", text, 0, INT64_MAX, &options->seed)) return false;
        } else {
            return fail_usage("--generate: unknown key '%s'; choose from n, seed", key);
        }
    }
    return true;
}

static bool parse_track(struct options *options, const struct flag *flag, const char *value)
{
    char *rest = options_keep(options, value);
    for (char *name; (name = strsep(&rest, ","));) {
        int i = 0;
        while (i < TRACKED_QUANTITIES && strcmp(name, tracked_names[i]) != 0) i++;
        if (i == TRACKED_QUANTITIES)
            return fail_usage("--%s: unknown quantity '%s'; choose from rmin, rmax, zmax, energy", flag->name,
                              name);
        options->track[i] = true;
    }
    return !exit_status();
}

static bool parse_box(struct options *options, const struct flag *flag, const char *value)
{
    char *rest = options_keep(options, value);
    options->box_axes = 0;
    for (char *high; (high = strsep(&rest, ","));) {
        const char *low = strsep(&high, ":");
        if (!high || options->box_axes == KDK_MAX_DIMENSION)
            return fail_usage("--box takes LO:HI, or one LO:HI for each axis, not '%s'", value);
        double *walls = options->box[options->box_axes++];
        if (!read_finite(flag->name, low, &walls[0]) || !read_finite(flag->name, high, &walls[1]))
            return false;
    }
    return !exit_status();
}

static bool parse_at(struct options *options, const struct flag *flag, const char *value)
{
    char *rest = options_keep(options, value);
    double time;
    for (char *text; (text = strsep(&rest, ","));)
        if (!read_finite(flag->name, text, &time) || !buffer_append(&options->at, &time, sizeof time)) break;
    return !exit_status();
}

static bool parse_columns(struct options *options, const struct flag *flag, const char *value)
{
    char *rest = options_keep(options, value);
    options->columns[0] = strsep(&rest, ",");
    options->columns[1] = rest;
    return rest || fail_usage("--%s takes two names, such as x,vx, not '%s'", flag->name, value);
}

#define MEMBER(name) .member = offsetof(struct options, name)

const struct flag flags[] = {
    {"generate", "KIND[:n=N,seed=S]", FOR_RUN, "make the bodies: disc or cloud", parse_generate,
     MEMBER(kind)},
    {"force", "NAME[:KEY=VALUE,...]", FOR_RUN, "add a force; VALUE is a number or @column", parse_force,
     MEMBER(forces)},
    {"force", "PATH", FOR_RESUME, "name again each plugin that was given by path", parse_force,
     MEMBER(forces)},
    {"allow-changed-force", NULL, FOR_RESUME, "go on although such a plugin has changed", parse_switch,
     MEMBER(allow_changed_force)},
    {"dt", "DT", FOR_RUN, "the step: a number or @column; negative goes back", parse_dt, MEMBER(dt)},
    {"steps", "N", FOR_RUN, "take N steps", parse_whole, MEMBER(steps), 0, LARGEST_COUNT},
    {"until", "T", FOR_RUN, "step to time T", parse_finite, MEMBER(until)},
    {"t0", "T", FOR_RUN, "the starting time (0)", parse_finite, MEMBER(t0)},
    {"method", "NAME", FOR_RUN, "see kickdrift methods (verlet)", parse_text, MEMBER(method)},
    {"precision", "NAME", FOR_RUN, "float32, compensated or float64 (float32)", parse_precision,
     MEMBER(precision)},
    {"backend", "NAME", FOR_RUN | FOR_RESUME, "auto, scalar, avx2, avx512 or neon (auto)", parse_text,
     MEMBER(backend)},
    {"threads", "N", FOR_RUN | FOR_RESUME, "the most threads to use (0: every CPU)", parse_whole,
     MEMBER(threads), 0, KDK_MAX_THREADS},
    {"tolerance", "E", FOR_RUN, "halve each body's dt until its error is below E", parse_positive,
     MEMBER(tolerance)},
    {"max-halvings", "N", FOR_RUN, "the most halvings for --tolerance (12)", parse_whole,
     MEMBER(max_halvings), 2, 30},
    {"track", "LIST", FOR_RUN, "follow some of rmin,rmax,zmax,energy", parse_track, MEMBER(track)},
    {"stop-beyond", "R", FOR_RUN, "freeze bodies further than R from the origin", parse_positive,
     MEMBER(stop_beyond)},
    {"stop-within", "R", FOR_RUN, "freeze bodies nearer than R to the origin", parse_positive,
     MEMBER(stop_within)},
    {"box", "LO:HI[,LO:HI...]", FOR_RUN, "walls on all axes, or on each", parse_box, MEMBER(box)},
    {"boundary", "KIND", FOR_RUN, "periodic or reflect (periodic)", parse_text, MEMBER(boundary)},
    {"output", "FILE", FOR_RUN | FOR_RESUME, "write .csv, .h5, or - for CSV on standard output", parse_text,
     MEMBER(output)},
    {"output", "FILE", FOR_PLOT, "the picture: .png or .svg", parse_text, MEMBER(output)},
    {"every", "K", FOR_RUN, "write the start and every Kth step too", parse_whole, MEMBER(every), 1,
     LARGEST_COUNT},
    {"at", "T1,T2,...", FOR_RUN, "write snapshots at these times too", parse_at, MEMBER(at)},
    {"checkpoint", "FILE", FOR_RUN, "keep a checkpoint for kickdrift resume", parse_text, MEMBER(checkpoint)},
    {"checkpoint-every", "SECONDS", FOR_RUN | FOR_RESUME, "how often to write the checkpoint (300)",
     parse_positive, MEMBER(checkpoint_every)},
    {"plot", "FILE", FOR_RUN | FOR_RESUME, "draw the result to .png or .svg", parse_text, MEMBER(plot)},
    {"columns", "X,Y", FOR_RUN | FOR_PLOT, "the columns to draw (x,y)", parse_columns, MEMBER(columns)},
    {"json", NULL, FOR_RUN | FOR_RESUME, "print the summary as JSON on standard output", parse_switch,
     MEMBER(json)},
    {0},
};
