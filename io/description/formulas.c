#include "io/description/formulas.h"

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/base/json.h"

static const char *unit_of_value(const struct assignment *set)
{
    return set->quantity.file ? kdkio_split_measure(set->quantity.file, &(double){0}) : NULL;
}

/* NULL for a bare number, and "" for what is not known. */
static const char *dimension_of(const struct force_entry *entry, const struct assignment *set,
                                unit_finder *unit_of, void *context, char text[KDK_DIMENSION_SIZE])
{
    const json_t *declared = json_object_get(entry->dimensions, set->parameter);
    if (declared) return json_string_value(declared);
    const char *file = set->quantity.file;
    const bool is_column = set->quantity.column || (file && strchr(file, '@'));
    if (is_column && !unit_of) return "";
    const char *unit = is_column ? unit_of(context, set) : unit_of_value(set);
    return unit ? kdkio_dimension_of_unit(text, unit) : file && !is_column ? "" : NULL;
}

bool kdkio_formula_open(kdk_force **law, const struct force_entry *entry, unit_finder *unit_of, void *context)
{
    struct buffer text = {0};
    char own[KDK_DIMENSION_SIZE];
    bool opened = kdkio_buffer_append(&text, entry->formula, strlen(entry->formula));
    FOR_ASSIGNMENTS(set, entry) {
        const char *dimension = dimension_of(entry, set, unit_of, context, own);
        const char *const parts[] = {"; ", set->parameter, "[", dimension, "]"};
        for (int i = 0; opened && i < (dimension ? 5 : 2); i++)
            opened = kdkio_buffer_append(&text, parts[i], strlen(parts[i]));
    }
    if (opened && (opened = kdkio_buffer_append_string(&text, ""))) {
        const kdk_status status = kdk_force_parse(law, entry->kind, text.bytes);
        opened = status == KDK_OK || fail_with(status, "`%s`: %s", entry->kind, kdk_error_message());
    }
    kdkio_buffer_free(&text);
    return opened;
}

void kdkio_formula_note_dimension(json_t *force, const struct assignment *set)
{
    char text[KDK_DIMENSION_SIZE];
    if (!json_is_object(json_object_get(force, "dimensions")))
        kdkio_put_member(force, "dimensions", json_object());
    json_t *dimensions = json_object_get(force, "dimensions");
    if (!json_object_get(dimensions, set->parameter) && *kdkio_dimension_of_unit(text, unit_of_value(set)))
        kdkio_put_member(dimensions, set->parameter, json_string(text));
}
