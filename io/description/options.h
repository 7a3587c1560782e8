/* A complete description as C values. Its strings and lists belong to the JSON that it was read from. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <jansson.h>
#include <kickdrift.h>

#include "io/units/units.h"

enum { MAX_FORCES = 64, NOT_GIVEN = -1 };
enum { MAX_ASSIGNMENTS = KDK_MAX_PARAMETERS + KDK_MAX_TABLES + 5 /* those that place it */ };

static inline bool names_tilt(const char *name)
{
    return strcmp(name, "tilt") == 0 || strcmp(name, "tilt_node") == 0 || strcmp(name, "tilt_spin") == 0;
}

#define LARGEST_COUNT (INT64_C(1) << 53)
#define TURNING "turning"

/* One number, or a column with one per body. A force can also be given a file. */
struct quantity {
    double value;
    const char *column, *file;
};

struct assignment {
    const char *parameter;
    struct quantity quantity;
};

struct force_entry {
    const char *name;
    const char *kind, *formula; /* "potential" or "acceleration", and its text; or NULL */
    const json_t *dimensions;   /* of the values of a formula's parameters, or NULL */
    int count;
    struct assignment assignments[MAX_ASSIGNMENTS];
};

#define FOR_ASSIGNMENTS(set, entry)                                                                          \
    for (const struct assignment *(set) = (entry)->assignments;                                              \
         (set) < (entry)->assignments + (entry)->count; (set)++)

struct force_list {
    int count;
    struct force_entry entries[MAX_FORCES];
};

struct generator {
    const char *kind;
    int64_t count, seed;
};

struct box {
    int axes;
    double walls[KDK_MAX_DIMENSION][2];
};

/* A member for each key but the settings. What was not given, and has no default, is NULL, NaN, NOT_GIVEN,
 * false or empty. */
struct options {
    int64_t version;
    const char *bodies, *group, *header;
    struct units units;
    struct generator generate;
    struct force_list forces;
    struct quantity dt;
    int64_t steps;
    struct quantity until, t0;
    kdk_precision precision;
    const json_t *track;
    const char *events;
    struct box box, range;
    const char *boundary;
    const char *output, *plot, *columns[2], *color;

    int64_t every, samples;
    const json_t *at;
    bool dates, evaluate, final_frame, defuse_formulas;
    const char *checkpoint;
    double checkpoint_every;
    bool allow_changed_force;

    const json_t *description; /* which alone holds the system's settings */
    struct quantity unread;    /* where one of those is put when it is checked */

    bool adapts, may_widen; /* no keys, but what the method does, and that no precision is named */
    /* No keys either. With the first, some numbers are in SI until the laws and the bodies show the run's
     * units. */
    bool awaits_units, is_first_order;
};

static inline bool is_given(struct quantity quantity)
{
    return quantity.column || !isnan(quantity.value);
}

/* A setting of the system, by its key: NULL, NaN or false if it was not given. */
static inline const char *setting_text(const struct options *options, const char *key)
{
    return json_string_value(json_object_get(options->description, key));
}

static inline double setting_number(const struct options *options, const char *key)
{
    const json_t *value = json_object_get(options->description, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline bool has_setting(const struct options *options, const char *key)
{
    const json_t *value = json_object_get(options->description, key);
    return value && !json_is_false(value);
}

/* The column of the sources' radii, or NULL. */
static inline const char *options_radii(const struct options *options)
{
    const char *text = setting_text(options, "stop_within");
    return text ? text + strlen("@") : has_setting(options, "merge") ? "radius" : NULL;
}

/* A day, in the run's time. */
static inline double options_day(const struct options *options)
{
    double day = 1;
    if (options->units.text) kdkio_units_factor(&options->units, "a day", "d", "T", &day);
    return day;
}

static inline size_t options_at_count(const struct options *options)
{
    return json_array_size(options->at);
}

static inline double options_at(const struct options *options, size_t index)
{
    return json_number_value(json_array_get(options->at, index));
}

static inline double options_edge(const struct options *options, int axis)
{
    const double *walls = options->box.walls[options->box.axes > 1 ? axis : 0];
    return walls[1] - walls[0];
}

static inline bool options_have_boundary(const struct options *options, const char *kind)
{
    return options->boundary && strcmp(options->boundary, kind) == 0;
}

static inline bool options_turn(const struct options *options)
{
    const char *frame = setting_text(options, "frame");
    return frame && strcmp(frame, TURNING) == 0;
}

/* 0 unless the output's positions wrap. */
static inline double options_period(const struct options *options, int axis)
{
    const double edge = options_edge(options, axis);
    return options_have_boundary(options, "periodic") && !options_turn(options) && isfinite(edge) ? edge : 0;
}

/* No body moves then, so none needs a velocity, and the step means nothing. */
static inline bool options_only_evaluate(const struct options *options)
{
    return options->evaluate && options->steps == 0;
}

static inline bool options_differ_in_time(const struct options *options)
{
    return options->t0.column || options->until.column;
}

static inline bool options_want_snapshots(const struct options *options)
{
    return options->every != NOT_GIVEN || options->samples != NOT_GIVEN || options_at_count(options) > 0;
}

/* Negative if the run looks meant to go back, for when its start and its end do not tell. */
static inline double options_heading(const struct options *options)
{
    return options_at_count(options) > 1 ? options_at(options, 1) - options_at(options, 0)
                                         : options->dt.value;
}

static inline bool options_halve_steps(const struct options *options)
{
    return !options->adapts && has_setting(options, "tolerance");
}

/* Whether the system is told where the run ends, so that bodies can wait for their start. */
static inline bool options_give_ends(const struct options *options)
{
    return options->adapts ||
           (options_differ_in_time(options) && is_given(options->until) && !options_halve_steps(options));
}
