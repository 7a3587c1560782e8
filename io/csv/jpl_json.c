/* The JSON of JPL's APIs: one object of the small-body database, a query of it, or a table from Horizons.
 * Several answers may follow each other, or stand in a list. */
#include "io/csv/translation.h"

#include <limits.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/csv/cell.h"

enum { MOST_LABELS = 20, NAME_SIZE = 100 };

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_t *read_answers(struct csv_lines *lines)
{
    USE_C_LOCALE;
    SCOPED(kdkio_buffer_free) struct buffer text = {0};
    for (const char *part; *(part = kdkio_csv_preview(lines)); lines->read = lines->filled)
        if (!kdkio_buffer_append(&text, part, lines->filled - lines->read)) return NULL;
    if (ferror(lines->file)) fail_errno("cannot read %s", lines->name);
    if (text.size > INT_MAX) fail("%s is JSON of over 2 GB; ask JPL for CSV", lines->name);
    json_t *answers = json_array();
    kdkio_buffer_append_string(&text, "");
    for (size_t at = 0; !kdkio_has_failed() && text.bytes[at += strspn(text.bytes + at, " \t\r\n")];) {
        json_error_t error;
        json_auto_t *one = json_loadb(text.bytes + at, text.size - 1 - at, JSON_DISABLE_EOF_CHECK, &error);
        if (!one)
            fail("%s is not valid JSON at byte %zu: %s", lines->name, at + (size_t)error.position,
                 error.text);
        else if (json_is_array(one) ? json_array_extend(answers, one) : json_array_append(answers, one))
            kdkio_allocated(NULL);
        at += (size_t)error.position;
    }
    return kdkio_unless_failed(answers);
}

/* Gives an object's answer the form of a query's, so that it has `fields` and one row of `data`. */
static void add_field(json_t *answer, const char *name, json_t *value)
{
    if (!name || !value) return;
    kdkio_put_item(json_object_get(answer, "fields"), json_string(name));
    kdkio_put_item(json_array_get(json_object_get(answer, "data"), 0), json_incref(value));
}

static bool is_listed(const char *name, const char *names)
{
    char word[NAME_SIZE];
    snprintf(word, sizeof word, " %s ", name ? name : "");
    return strstr(names, word);
}

static void add_values(json_t *answer, const json_t *list, const char *only)
{
    const json_t *item;
    size_t i;
    json_array_foreach(list, i, item)
        if (!only || is_listed(text_of(item, "name"), only))
            add_field(answer, text_of(item, "name"), json_object_get(item, "value"));
}

/* It is labelled with the elements' other names. */
static const char *name_of_label(const json_t *labels, size_t index)
{
    const char *label = json_string_value(json_array_get(labels, index));
    return !label ? NULL : strcmp(label, "node") == 0 ? "om" : strcmp(label, "peri") == 0 ? "w" : label;
}

static bool add_covariance(const char *file, json_t *answer, const json_t *covariance)
{
    const json_t *labels = json_object_get(covariance, "labels");
    if (json_array_size(labels) > MOST_LABELS)
        return fail("%s: the covariance has over %d rows", file, MOST_LABELS);
    for (size_t i = 0; i < json_array_size(labels); i++)
        for (size_t k = 0; k <= i; k++) {
            json_t *value = json_array_get(json_array_get(json_object_get(covariance, "data"), i), k);
            if (!value || !name_of_label(labels, i))
                return fail("%s: the covariance is no labelled matrix; ask JPL for cov=mat", file);
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "cov_%.40s_%.40s", name_of_label(labels, i),
                     name_of_label(labels, k));
            add_field(answer, name, value);
        }
    return true;
}

/* A covariance has elements of its own if it holds at another epoch. They are then the ones to take. */
static bool flatten_object(struct input *input, json_t *answer)
{
    const json_t *orbit = json_object_get(answer, "orbit"),
                 *covariance = json_object_get(orbit, "covariance"),
                 *solution = json_object_get(covariance, "elements") ? covariance : orbit, *parameter;
    if (covariance && solution == orbit && text_of(covariance, "epoch") &&
        !json_equal(json_object_get(covariance, "epoch"), json_object_get(orbit, "epoch")))
        return fail("%s: the covariance holds at another epoch than the elements", input->name);
    kdkio_put_member(answer, "fields", json_array());
    kdkio_put_member(answer, "data", json_pack("[[]]"));
    add_field(answer, "name", json_object_get(json_object_get(answer, "object"), "fullname"));
    add_values(answer, json_object_get(answer, "phys_par"), " H G ");
    add_field(answer, "epoch", json_object_get(solution, "epoch"));
    add_values(answer, json_object_get(solution, "elements"), " e a q i om w ma tp ");
    add_values(answer, json_object_get(orbit, "model_pars"), NULL);
    size_t i;
    json_array_foreach(json_object_get(orbit, "model_pars"), i, parameter) {
        /* It leaves out the constants that are a comet's, and a blank says so. */
        if (!i) add_field(answer, "ALN", json_null());
        const char *name = text_of(parameter, "name");
        if (name && !is_listed(name, " A1 A2 A3 DT ALN NM NN NK R0 "))
            kdkio_warn_of(&input->warnings, UNKNOWN_PARAMETER, input->name, name);
    }
    return add_covariance(input->name, answer, covariance) && !kdkio_has_failed();
}

static const char *unit_of(const char *field)
{
    static const char *const units[][2] = {{"a", " (au)"},      {"q", " (au)"},      {"R0", " (au)"},
                                           {"epoch", " (d)"},   {"tp", " (d)"},      {"DT", " (d)"},
                                           {"A1", " (au/d^2)"}, {"A2", " (au/d^2)"}, {"A3", " (au/d^2)"}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(field, units[i][0]) == 0) return units[i][1];
    return "";
}

/* Numbers the fields of all answers. */
static bool add_columns(const struct translation *job, const json_t *answer, json_t *columns)
{
    const json_t *field;
    size_t i;
    json_array_foreach(json_object_get(answer, "fields"), i, field) {
        const char *name = json_string_value(field);
        if (!name || strpbrk(name, ",\"\r\n") || json_object_size(columns) == MAX_COLUMNS)
            return fail("%s: its fields are too many, or one is no plain name", job->input->name);
        if (json_object_get(columns, name)) continue;
        fprintf(job->header, ",%s%s", name, unit_of(name));
        if (!kdkio_put_member(columns, name, json_integer((json_int_t)json_object_size(columns))))
            return false;
    }
    return true;
}

static bool write_rows(const struct translation *job, const json_t *answer, const json_t *columns)
{
    const json_t *fields = json_object_get(answer, "fields"), *row;
    size_t places[MAX_COLUMNS], index;
    for (size_t i = 0; i < MAX_COLUMNS; i++) places[i] = SIZE_MAX;
    for (size_t i = json_array_size(fields); i--;)
        places[json_integer_value(json_object_get(columns, json_string_value(json_array_get(fields, i))))] =
            i;
    json_array_foreach(json_object_get(answer, "data"), index, row) {
        if (json_array_size(row) != json_array_size(fields))
            return fail("%s: row %zu has %zu values for %zu fields", job->input->name, index,
                        json_array_size(row), json_array_size(fields));
        fputs(NO_STATE, job->rows);
        for (size_t i = 0; i < json_object_size(columns) && i < MAX_COLUMNS; i++) {
            const json_t *value = json_array_get(row, places[i]);
            char number[KDK_NUMBER_SIZE];
            const char *cell = json_is_string(value) ? json_string_value(value)
                               : json_is_number(value)
                                   ? kdk_io_format_number(number, json_number_value(value))
                                   : "";
            putc_unlocked(',', job->rows);
            kdkio_csv_write_cell(job->rows, cell + strspn(cell, " "), MARK_DEFUSED);
        }
        putc_unlocked('\n', job->rows);
    }
    return true;
}

static bool translate_results(const struct translation *job, const json_t *answers)
{
    SCOPED(kdkio_buffer_free) struct buffer text = {0};
    const json_t *answer;
    size_t i;
    json_array_foreach(answers, i, answer) {
        const char *result = text_of(answer, "result");
        if (!result || !kdkio_horizons_translator(result))
            return fail("%s has an answer that is no table from Horizons: %.300s", job->input->name,
                        text_of(answer, "error") ? text_of(answer, "error")
                        : result                 ? result
                                                 : "");
        if (!kdkio_buffer_append(&text, result, strlen(result)) || !kdkio_buffer_append(&text, "\n", 1))
            return false;
    }
    SCOPED(close_stream) FILE *file = kdkio_allocated(fmemopen(text.bytes, text.size, "r"));
    *job->lines = (struct csv_lines){.file = file, .name = job->input->name};
    return file && kdkio_translate_horizons(job);
}

static bool translate(const struct translation *job)
{
    json_auto_t *answers = read_answers(job->lines), *columns = kdkio_allocated(json_object());
    if (!answers || !columns) return false;
    job->input->locate = NULL; /* its lines mean nothing */
    if (json_object_get(json_array_get(answers, 0), "result")) return translate_results(job, answers);
    fputs(NO_STATE_NAMES, job->header);
    json_t *answer;
    size_t i;
    json_array_foreach(answers, i, answer) {
        if (json_object_get(answer, "orbit") && !flatten_object(job->input, answer)) return false;
        const char *reason = text_of(answer, text_of(answer, "error") ? "error" : "message");
        if (!json_array_size(json_object_get(answer, "fields")))
            return fail("%s is JSON, but has no orbit from JPL's small-body database or Horizons%s%.300s",
                        job->input->name, reason ? ": " : "", reason ? reason : "");
        if (!add_columns(job, answer, columns)) return false;
    }
    json_array_foreach(answers, i, answer)
        if (!write_rows(job, answer, columns)) return false;
    return true;
}

translator *kdkio_jpl_json_translator(const char *start)
{
    start += strspn(start, " \t\r\n[");
    return *start == '{' && start[1 + strspn(start + 1, " \t\r\n")] == '"' && strchr(start, ':') ? translate
                                                                                                 : NULL;
}
