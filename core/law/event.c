#include "event.h"

#include "core/base/number.h"
#include "core/law/parameters.h"
#include "core/law/terms.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static kdk_status read_value(const char *name, const char *text, double *value)
{
    if (kdki_read_number(text, value)) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT,
                "in an event, %.80s must be a finite number, which :up or :down may follow, not '%.80s'",
                name, text);
}

static double cut_direction(char *text)
{
    char *last = strrchr(text, ':');
    if (!last) return 0;
    const double direction = (strcmp(last, ":up") == 0) - (strcmp(last, ":down") == 0);
    if (direction != 0) *last = '\0';
    return direction;
}

static kdk_status read_column(event *parsed, const char *name, const char *value, int dimension)
{
    name_list choices = {""};
    for (parsed->variable = 0; parsed->variable < 2 * dimension; parsed->variable++) {
        const int axis = parsed->variable % dimension, is_v = parsed->variable / dimension;
        char numbered[16], lettered[] = {'v', (char)('x' + axis % 3), '\0'};
        snprintf(numbered, sizeof numbered, "%c%d", is_v ? 'v' : 'x', axis);
        const char *usual = dimension > 3 ? numbered : lettered + !is_v;
        if (value && (strcmp(name, usual) == 0 || strcmp(name, numbered) == 0))
            return read_value(name, value, &parsed->value);
        kdki_list_name(&choices, usual);
    }
    return FAIL(
        KDK_ERROR_ARGUMENT,
        "unknown event '%.80s'; give COLUMN=VALUE for one of %s; or pericenter, apocenter, or the path "
        "of a plugin, which has a /",
        name, choices.text);
}

static kdk_status read_parameters(event *parsed, const kdk_force *law, char *pairs)
{
    const size_t count = law->plugin.parameter_count;
    for (size_t k = 0; k < count; k++) parsed->parameters[k] = law->parameters[k].default_value;
    for (char *value; (value = strsep(&pairs, ","));) {
        const char *name = strsep(&value, "=");
        size_t k;
        TRY(kdki_find_parameter(law, name, &k));
        if (k == count) return FAIL(KDK_ERROR_ARGUMENT, "an event has no %s of its own", name);
        TRY(read_value(name, value ? value : "", &parsed->parameters[k]));
        TRY(kdk_force_check_value(law, name, parsed->parameters[k]));
    }
    for (size_t k = 0; k < count; k++)
        if (isnan(parsed->parameters[k]))
            return FAIL(KDK_ERROR_CONFLICT, "the event %s needs a value for %s", law->plugin.name,
                        law->parameters[k].name);
    return KDK_OK;
}

static kdk_status open_law(event *parsed, kdk_force **law, char *path, int dimension)
{
    char *pairs = strchr(strrchr(path, '/'), ':');
    if (pairs) *pairs++ = '\0';
    parsed->kind = LAW_EVENT;
    TRY(kdk_force_open(law, path));
    const kdk_plugin *plugin = &(*law)->plugin;
    if (plugin->kind != KDK_LAW_EVENT)
        return FAIL(KDK_ERROR_CONFLICT, "%s is a force, and an event is written with KDK_EVENT", path);
    if (plugin->table_count)
        return FAIL(KDK_ERROR_CONFLICT, "the event %s reads a table, which none may", path);
    TRY(kdki_check_dimension(plugin, dimension));
    return read_parameters(parsed, *law, pairs);
}

static kdk_status read_event(event *parsed, kdk_force **law, char *text, int dimension)
{
    *parsed = (event){.direction = cut_direction(text)};
    if (memchr(text, '/', strcspn(text, "="))) return open_law(parsed, law, text, dimension);
    const int outward = (strcmp(text, "pericenter") == 0) - (strcmp(text, "apocenter") == 0);
    if (outward && parsed->direction != 0) return FAIL(KDK_ERROR_ARGUMENT, "%s takes no :up or :down", text);
    if (outward) {
        *parsed = (event){.kind = RADIAL_EVENT, .direction = outward};
        return KDK_OK;
    }
    const char *name = strsep(&text, "=");
    return read_column(parsed, name, text, dimension);
}

kdk_status kdki_parse_event(event *parsed, kdk_force **law, const char *text, int dimension)
{
    char *copy = strdup(text);
    *law = NULL;
    kdk_status status = copy ? read_event(parsed, law, copy, dimension) : FAIL_MEMORY();
    free(copy);
    return status;
}
