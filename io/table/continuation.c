#include "io/table/continuation.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/table/element_names.h"

#define RENAMED "input_"

enum { NO_STATUS = -1 };

/* Such as dvx_dgm, dt_dx0 or dx12_dk. */
static bool is_name_of_derivative(const char *name)
{
    char variable[STATE_NAME_SIZE];
    int end = 0;
    if (sscanf(name, "d%7[tvxyz0-9]_d%n", variable, &end) != 1 || !end || !name[end]) return false;
    for (int kind = 0; kind < 4; kind++)
        if (kdkio_axis_of(variable, kind / 2, kind % 2) != NO_COLUMN) return true;
    return strcmp(variable, "t") == 0;
}

/* All that any release has written between the state and the status, but for the elements. If a quantity to
 * track is ever withdrawn, its name must join the list. */
static bool is_name_of_result(const char *name)
{
    static const char *const others[] = {
        "t",        "dt", "steps",   "error",   "energy_drift", "hit",     REFERENCE_FRAME_COLUMN,
        "jr",       "jz", "omega_r", "omega_z", "omega_phi",    "theta_r", "theta_z",
        "theta_phi"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(name, others[i]) == 0) return true;
    for (size_t i = 0; kdk_tracked_name(i); i++)
        if (strcmp(name, kdk_tracked_name(i)) == 0) return true;
    return strncmp(name, "closest_", strlen("closest_")) == 0 || is_name_of_derivative(name);
}

static int find_exactly(const struct schema *schema, const char *name)
{
    const int column = kdkio_schema_find(schema, name);
    return column != NO_COLUMN && strcmp(schema->names[column], name) == 0 ? column : NO_COLUMN;
}

int kdkio_find_computed(const struct schema *schema, const char *name)
{
    const int column = find_exactly(schema, name);
    return column != NO_COLUMN && schema->is_computed[column] ? column : NO_COLUMN;
}

/* Up to release 1.1 an output could lack t, so without one a column such as energy may be stale, or the
 * user's. */
static bool could_be_users(const struct schema *schema, int column)
{
    return is_name_of_result(schema->names[column]) && kdkio_find_computed(schema, "t") == NO_COLUMN;
}

bool kdkio_is_stale(const struct schema *schema, int column)
{
    return column != NO_COLUMN && schema->is_computed[column] && !could_be_users(schema, column);
}

/* As the user may type it. A body that they have added has a blank. */
static int status_in(const char *cell)
{
    if (strcmp(cell, "ok") == 0) return KDK_BODY_OK;
    char word[32] = "ok", rest;
    if (sscanf(cell, "%31s %c", word, &rest) == 2) return NO_STATUS;
    for (int status = 0; kdk_body_status_name(status); status++)
        if (kdkio_same_name(word, kdk_body_status_name(status))) return status;
    return NO_STATUS;
}

static bool has_stopped(int status)
{
    status = kdk_body_without_doubt(status);
    return status == KDK_BODY_ESCAPED || status == KDK_BODY_COLLIDED || status == KDK_BODY_STOPPED;
}

struct survey {
    bool has_status, has_other_word;     /* the first is spelt just as we do */
    double frame_time, earliest, latest; /* the last two are of the bodies that go on */
    double last_stop;
};

static void note_row(struct survey *survey, const char *word, bool is_timed, double time)
{
    const int status = status_in(word);
    survey->has_other_word |= status == NO_STATUS;
    survey->has_status |= status != NO_STATUS && strcmp(word, kdk_body_status_name(status)) == 0;
    if ((status != NO_STATUS && has_stopped(status)) || status == KDK_BODY_NONFINITE) {
        survey->last_stop = fmax(survey->last_stop, time);
    } else if (is_timed) {
        survey->earliest = fmin(survey->earliest, isnan(time) ? -INFINITY : time);
        survey->latest = fmax(survey->latest, time);
    }
}

static bool survey_rows(struct input *input, int status, int t, struct survey *survey)
{
    const struct schema *schema = &input->schema;
    for (struct cursor at = {input, .end = input->count}; kdkio_next_row(&at);) {
        const bool is_timed = t != NO_COLUMN && *kdkio_cell_of(schema, at.text, t);
        survey->frame_time = at.block.time;
        note_row(survey, status == NO_COLUMN ? "" : kdkio_cell_of(schema, at.text, status), is_timed,
                 is_timed ? kdkio_rows_number(schema, &at.block, at.index, at.text, t) : NAN);
    }
    return !kdkio_has_failed();
}

/* The columns of `evaluate` come all together too, so that a user's own density is none. Gives the first of
 * them, or `end` if they do not end there. */
static int first_evaluated(const struct schema *schema, int end)
{
    const int axes = schema->dimension, first = end - 1 - (axes == 3) - axes * axes - axes;
    if (first < schema->numbers || strcmp(schema->names[end - 1], "circular_speed") != 0 ||
        strcmp(schema->names[first], schema->numbered ? "acceleration_0" : "ax") != 0)
        return end;
    return first - (strcmp(schema->names[first - 1], "potential") == 0);
}

/* A run that merges writes these among its results, and they do not go stale. */
static bool is_merged(const char *name)
{
    return strcmp(name, "gm") == 0 || strcmp(name, "radius") == 0;
}

/* The first of the columns before the status that a run could have computed. Its elements come all together.
 */
static int first_result(const struct schema *schema, int status)
{
    int first = first_evaluated(schema, status), column = first - 1;
    for (bool in_orbit = false; column >= schema->numbers; first = column--) {
        const char *name = schema->names[column];
        in_orbit = strcmp(name, "mean_anomaly") == 0 || (in_orbit && kdkio_element_named(name) < ELEMENT_TP);
        const bool is_date = strcmp(name, "date") == 0 && strcmp(schema->names[column - 1], "t") == 0;
        if (!in_orbit && !is_date && !is_name_of_result(name) && !is_merged(name)) break;
    }
    return first;
}

/* Our files have a status with no word but ours, just after the other computed columns. Crossings have none,
 * but a body_index. Unlike a comment, all this survives pandas and spreadsheets. */
bool kdkio_recognize_output(struct input *input)
{
    struct schema *schema = &input->schema;
    const int status = find_exactly(schema, "status"), t = find_exactly(schema, "t");
    if (schema->knows_computed) return true;
    schema->knows_computed = true;
    if (kdkio_schema_is_series(schema))
        schema->is_computed[kdkio_schema_find(schema, SNAPSHOT_COLUMN)] =
            schema->is_computed[kdkio_schema_find(schema, BODY_INDEX_COLUMN)] = true;
    if (status == NO_COLUMN && (t == NO_COLUMN || find_exactly(schema, BODY_INDEX_COLUMN) == NO_COLUMN))
        return true;
    struct survey found = {false, false, NAN, NAN, NAN, NAN};
    if (!survey_rows(input, status, t, &found)) return false;
    if (status != NO_COLUMN && !found.has_status) return true;
    const int last = status == NO_COLUMN ? t : status,
              first = status == NO_COLUMN ? t : first_result(schema, status);
    const double time = isnan(found.earliest) ? found.last_stop : found.earliest;
    const bool differs = !isnan(found.earliest) && found.earliest != found.latest;
    if (found.has_other_word) {
        if (t >= first && t < last && !differs && time != 0)
            input->unclear_start =
                "has the columns of an output, but a status that is none of ours; put that "
                "word in a column of its own, or give the start as `t0`";
        return true;
    }
    input->is_output = true;
    for (int column = first; column <= last; column++)
        schema->is_computed[column] = !is_merged(schema->names[column]);
    const int date = find_exactly(schema, "date");
    if (status == NO_COLUMN && date != NO_COLUMN && date == t + 1) schema->is_computed[date] = true;
    if (t != NO_COLUMN && schema->is_computed[t]) {
        input->time = differs ? NAN : isnan(time) ? 0 : time;
    } else if (!isnan(found.frame_time)) {
        input->time = found.frame_time;
    } else if (t != NO_COLUMN && (t < status || status < schema->numbers + input->texts_before_state) &&
               (differs || time != 0)) {
        input->unclear_start = "has the statuses of an output, but not the order of its columns, so t may or "
                               "may not be its time; give the start as `t0`: a number, or @t";
    }
    return true;
}

kdk_body_status kdkio_kept_status(const struct cursor *at, double *time)
{
    const struct schema *schema = &at->input->schema;
    const int column = kdkio_find_computed(schema, "status");
    const int status = column == NO_COLUMN ? KDK_BODY_OK : status_in(kdkio_cell_of(schema, at->text, column));
    /* The last two follow from the state and the time. */
    if (status == KDK_BODY_OK || status == KDK_BODY_NONFINITE || status == KDK_BODY_WAITING)
        return KDK_BODY_OK;
    const int t = kdkio_find_computed(schema, "t");
    *time = t == NO_COLUMN ? NAN : kdkio_rows_number(schema, &at->block, at->index, at->text, t);
    return status;
}

/* Beside "t (Myr)", a name such as "t (K)" would keep a reader from telling either from its unit. */
static bool is_taken(const char *name, const struct schema *result, bool is_series)
{
    if (kdkio_same_name(name, SNAPSHOT_COLUMN) || kdkio_same_name(name, BODY_INDEX_COLUMN)) return is_series;
    for (int column = 0; column < result->numbers; column++) {
        const size_t length = strlen(result->names[column]);
        const char *rest = name + length;
        if (strncmp(name, result->names[column], length) == 0 &&
            (!*rest || (result->units[column] && strspn(rest + strspn(rest, " _"), "(["))))
            return true;
    }
    return false;
}

static bool add_renamed(struct schema *result, const struct schema *from, const char *name)
{
    SCOPED(free_memory) char *renamed = kdkio_allocate(MAX_COLUMNS * sizeof RENAMED + strlen(name), 1);
    for (char *end = renamed; end;) {
        stpcpy(end = stpcpy(end, RENAMED), name);
        if (find_exactly(from, renamed) == NO_COLUMN) return kdkio_schema_add_text(result, renamed);
    }
    return false;
}

bool kdkio_pass_columns(struct schema *result, const struct schema *from, bool is_series,
                        bool passes[MAX_COLUMNS])
{
    const bool has_elements = find_exactly(result, "mean_anomaly") != NO_COLUMN;
    for (int column = from->numbers; column < from->numbers + from->texts; column++) {
        const char *name = from->names[column];
        const enum element element = has_elements ? kdkio_element_named(name) : ELEMENTS;
        /* These would pass for a part of the new orbit, and for its date. */
        const bool is_of_orbit = has_elements && kdkio_is_element_column(from, column),
                   is_date = element == ELEMENT_EPOCH || element == ELEMENT_EPOCH_MJD,
                   is_ours = is_of_orbit || is_taken(name, result, is_series || kdkio_schema_is_series(from));
        /* The snapshots that an older checkpoint has written lack every column with a name of ours. */
        passes[column - from->numbers] =
            from->knows_computed ? !kdkio_is_stale(from, column) : !is_ours || strpbrk(name, "([");
        if (!passes[column - from->numbers]) continue;
        const int added = result->numbers + result->texts;
        if (!(is_ours || from->is_computed[column] || (is_date && from->knows_computed)
                  ? add_renamed(result, from, name)
                  : kdkio_schema_add_text(result, name)) ||
            !kdkio_schema_set_unit(result, added, from->units[column]) ||
            !kdkio_schema_set_datatype(result, added, from->datatypes[column]))
            return false;
    }
    return true;
}
