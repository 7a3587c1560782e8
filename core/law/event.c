#include "event.h"

#include "core/base/number.h"
#include "core/formula/formula.h"
#include "core/law/parameters.h"
#include "core/law/terms.h"
#include "platform/platform.h"

#include <kickdrift/private.h>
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

/* Whether the text is COLUMN=NUMBER. */
static bool read_column(event *parsed, const char *text, int dimension)
{
    const size_t length = strcspn(text, "=");
    for (parsed->variable = 0; text[length] && parsed->variable < 2 * dimension; parsed->variable++) {
        const int axis = parsed->variable % dimension, is_v = parsed->variable / dimension;
        char numbered[16], lettered[] = {'v', (char)('x' + axis % 3), '=', '\0'};
        snprintf(numbered, sizeof numbered, "%c%d=", is_v ? 'v' : 'x', axis);
        const char *usual = dimension > 3 ? numbered : lettered + !is_v;
        if (strncmp(text, usual, length + 1) == 0 || strncmp(text, numbered, length + 1) == 0)
            return kdki_read_number(text + length + 1, &parsed->value);
    }
    return false;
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
    char *end = path + kdk_event_path_length(path), *pairs = *end ? end + 1 : NULL;
    *end = '\0';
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

static kdk_status read_formula(event *parsed, kdk_force **law, const char *text, int dimension)
{
    *parsed = (event){.kind = LAW_EVENT, .direction = parsed->direction};
    const kdk_status status = kdk_force_parse(law, "event", text);
    if (status == KDK_ERROR_ARGUMENT) {
        char cause[MESSAGE_SIZE];
        snprintf(cause, sizeof cause, "%s", kdk_error_message());
        return FAIL(status,
                    "unknown event '%.80s'; give COLUMN=VALUE, pericenter, apocenter, the path of a plugin, "
                    "or a formula, which :up or :down may follow. As a formula, %s",
                    text, cause);
    }
    TRY(status);
    const graph *g = &(*law)->formula->value;
    FOR_NODES(n, g) {
        const node *own = &g->nodes[n];
        const bool is_column =
            n == g->outputs[0] || (g->nodes[g->outputs[0]].operands[0] == n && g->count <= 4);
        if (is_column && own->operation == KDK_OP_INPUT && own->varies == WITH_STATE &&
            (int)index_of(own->detail) >= dimension)
            return FAIL(KDK_ERROR_ARGUMENT,
                        "unknown event '%.80s': bodies of %d axes have no such column, only %s", text,
                        dimension, dimension == 1 ? "x, vx" : "x, y, vx, vy");
    }
    if (node_at(g, g->outputs[0]).varies < WITH_TIME)
        return FAIL(KDK_ERROR_ARGUMENT, "the event '%.80s' depends on neither the state nor the time", text);
    TRY(kdki_check_dimension(&(*law)->plugin, dimension));
    return read_parameters(parsed, *law, NULL);
}

size_t kdk_event_path_length(const char *event)
{
    /* A formula may have a / too. */
    if (!event || !memchr(event, '/', strcspn(event, "="))) return 0;
    if (event[strspn(event, ".")] != '/' && !strstr(event, PLUGIN_SUFFIX)) return 0;
    /* A folder's name may have a colon, and a unit a slash. */
    const char *last = strrchr(event, '/'), *end = strstr(last, PLUGIN_SUFFIX) ? last : strchr(event, '/');
    for (end += strcspn(end, ":"); *end && end[strcspn(end, "/=")] == '/';) end += 1 + strcspn(end + 1, ":");
    return (size_t)(end - event);
}

static kdk_status read_event(event *parsed, kdk_force **law, char *text, int dimension)
{
    *parsed = (event){.direction = cut_direction(text)};
    if (kdk_event_path_length(text)) return open_law(parsed, law, text, dimension);
    const int outward = (strcmp(text, "pericenter") == 0) - (strcmp(text, "apocenter") == 0);
    if (outward && parsed->direction != 0) return FAIL(KDK_ERROR_ARGUMENT, "%s takes no :up or :down", text);
    if (outward) {
        *parsed = (event){.kind = RADIAL_EVENT, .direction = outward};
        return KDK_OK;
    }
    return read_column(parsed, text, dimension) ? KDK_OK : read_formula(parsed, law, text, dimension);
}

kdk_status kdki_parse_event(event *parsed, kdk_force **law, const char *text, int dimension)
{
    char *copy = strdup(text);
    *law = NULL;
    kdk_status status = copy ? read_event(parsed, law, copy, dimension) : FAIL_MEMORY();
    free(copy);
    return status;
}
