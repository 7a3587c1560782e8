/* The sources of a force between bodies, by their rows among all bodies and by their names. */
#include "io/bodies/bodies.h"

#include <stdlib.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/base/number.h"

static bool has_pair_law(const struct forces *forces, bool *all_are_sources)
{
    bool found = false;
    for (int i = 0; i < forces->list->count; i++) {
        if (!kdkio_force_has_sources(forces, i)) continue;
        struct quantity strength = kdkio_force_parameter(forces, i, 0);
        *all_are_sources |= !strength.column && strength.value != 0;
        found = true;
    }
    return found;
}

static bool is_source(const struct partition *partition, const char *row)
{
    double strength;
    for (const struct binding *one = partition->bindings; one < partition->bindings + partition->bound; one++)
        if (one->selects_sources &&
            kdkio_parse_number(kdkio_cell_of(partition->schema, row, one->column), &strength) &&
            strength != 0)
            return true;
    return false;
}

bool kdkio_sources_list(struct partition *partition, size_t most)
{
    bool all = kdkio_forces_have_tree(partition->forces); /* whose massless bodies go with them */
    if (!has_pair_law(partition->forces, &all)) return true;
    struct sources *sources = &partition->sources;
    const int name = kdkio_schema_find(partition->schema, "name");
    for (struct cursor at = {partition->input, .end = partition->total}; kdkio_next_row(&at);) {
        if (!all && !is_source(partition, at.text)) continue;
        if (sources->count++ == most)
            return fail_conflict("every rank holds all sources of a force between bodies, and there are more "
                                 "than %zu; use tree-gravity, or kickdrift, which shares them among threads",
                                 most);
        if (!kdkio_buffer_append(&sources->rows, &at.row, sizeof at.row) ||
            (name != NO_COLUMN &&
             !kdkio_buffer_append_string(&sources->names, kdkio_cell_of(partition->schema, at.text, name))))
            return false;
    }
    return !kdkio_has_failed();
}

static int compare_rows(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

bool kdkio_sources_include(const struct sources *sources, size_t row)
{
    return sources->count && bsearch(&row, sources->rows.bytes, sources->count, sizeof row, compare_rows);
}

static const char *next_name(const char *name)
{
    return name ? kdkio_skip_cells(name, 1) : NULL;
}

static bool refuse_unknown(const struct sources *sources, const char *use, const char *text)
{
    if (!sources->count)
        return fail_conflict(
            "%s needs a source: a force between bodies, such as gravity, and a body with a mass", use);
    char choices[MESSAGE_SIZE / 16] = "";
    const char *name = sources->names.bytes;
    for (size_t i = 0, used = 0; i < sources->count && used < sizeof choices; i++, name = next_name(name))
        used +=
            (size_t)snprintf(choices + used, sizeof choices - used, name && *name ? "%s%zu (%s)" : "%s%zu",
                             i ? ", " : "", source_row(sources, i), name);
    return fail_usage(
        "%s: '%.80s' is neither the row, counted from 0, nor the name of a source; choose from %s", use, text,
        choices);
}

size_t kdkio_sources_count_named(const struct sources *sources, const char *text, size_t rows[2])
{
    int64_t number;
    const bool is_number = kdkio_parse_exact_integer(text, &number);
    size_t found = 0;
    const char *name = sources->names.bytes;
    for (size_t i = 0; found < 2 && i < sources->count; i++, name = next_name(name))
        if ((is_number && (size_t)number == source_row(sources, i)) || (name && strcmp(name, text) == 0))
            rows[found++] = source_row(sources, i);
    return found;
}

bool kdkio_sources_find(const struct sources *sources, const char *use, const char *text, size_t *row)
{
    size_t rows[2] = {0};
    const size_t found = kdkio_sources_count_named(sources, text, rows);
    *row = rows[0];
    if (found > 1)
        return fail_usage("%s: '%.80s' could mean the source in row %zu or in row %zu; rename one", use, text,
                          rows[0], rows[1]);
    return found || refuse_unknown(sources, use, text);
}

json_t *kdkio_sources_labels(const struct sources *sources)
{
    json_t *labels = json_object(), *seen = json_object();
    const char *name = sources->names.bytes;
    for (size_t i = 0; name && i < sources->count && *name && strlen(name) <= LONGEST_LABEL;
         i++, name = next_name(name)) {
        char digits[KDK_NUMBER_SIZE];
        snprintf(digits, sizeof digits, "%zu", source_row(sources, i));
        kdkio_put_member(labels, digits, json_string_nocheck(name));
        kdkio_put_member(seen, name, json_true());
    }
    if (!sources->count || json_object_size(seen) < sources->count) json_decrefp(&labels);
    json_decref(seen);
    return labels;
}

json_t *kdkio_given_labels(const kdk_system *system)
{
    const kdk_paths *paths = kdk_system_paths(system);
    json_t *labels = paths ? json_object() : NULL;
    for (size_t i = 0; paths && i < paths->count; i++) {
        char digits[KDK_NUMBER_SIZE];
        snprintf(digits, sizeof digits, "%d", paths->sources[i].number);
        kdkio_put_member(labels, digits, json_string(paths->sources[i].name));
    }
    return labels;
}

double kdkio_given_number(const kdk_system *system, const char *text)
{
    const kdk_paths *paths = kdk_system_paths(system);
    int64_t number;
    const bool is_number = kdkio_parse_exact_integer(text, &number);
    for (const kdk_source *each = paths->sources; each < paths->sources + paths->count; each++)
        if (is_number ? number == each->number : strcmp(text, each->name) == 0) return each->number;
    return -1;
}
