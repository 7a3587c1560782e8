#include "io/table/schema.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/c_locale.h"
#include "io/base/digits.h"
#include "io/base/failure.h"

char *kdkio_state_name(char name[STATE_NAME_SIZE], bool numbered, bool velocity, int axis)
{
    if (numbered)
        snprintf(name, STATE_NAME_SIZE, "%c%d", velocity ? 'v' : 'x', axis);
    else
        snprintf(name, STATE_NAME_SIZE, "%s%c", velocity ? "v" : "", 'x' + axis);
    return name;
}

int kdkio_axis_of(const char *name, bool numbered, bool velocity)
{
    if (!*name) return NO_COLUMN;
    long axis = numbered ? strtol(name + 1, NULL, 10)
                         : tolower_l((unsigned char)name[velocity], kdkio_c_locale()) - 'x';
    if (axis < 0 || axis >= (numbered ? MAX_COLUMNS : 3)) return NO_COLUMN;
    char expected[STATE_NAME_SIZE];
    return kdkio_same_name(name, kdkio_state_name(expected, numbered, velocity, (int)axis)) ? (int)axis
                                                                                            : NO_COLUMN;
}

static bool add_column(struct schema *schema, const char *name, int *count)
{
    int column = schema->numbers + schema->texts;
    if (column == MAX_COLUMNS) return fail("there would be more than %d columns, the limit", MAX_COLUMNS);
    schema->names[column] = kdkio_copy_string(name);
    if (!schema->names[column]) return false;
    ++*count;
    return true;
}

bool kdkio_schema_add_number(struct schema *schema, const char *name, enum number_kind kind)
{
    if (!add_column(schema, name, &schema->numbers)) return false;
    schema->kinds[schema->numbers - 1] = kind;
    return true;
}

bool kdkio_schema_add_named(struct schema *schema, const char *name, json_t *labels)
{
    bool added = kdkio_allocated(labels) && kdkio_schema_add_number(schema, name, NAMED_NUMBER);
    if (added) schema->labels[schema->numbers - 1] = json_incref(labels);
    json_decref(labels);
    return added;
}

const char *kdkio_schema_label(const struct schema *schema, int column, double value)
{
    if (schema->kinds[column] == STATUS_NUMBER) return kdk_body_status_name((kdk_body_status)value);
    if (schema->kinds[column] != NAMED_NUMBER) return NULL;
    char digits[KDK_NUMBER_SIZE];
    *kdkio_write_digits(digits, value, 17) = '\0';
    const char *label = json_string_value(json_object_get(schema->labels[column], digits));
    return label ? label : "";
}

bool kdkio_schema_add_text(struct schema *schema, const char *name)
{
    return add_column(schema, name, &schema->texts);
}

static bool replace(char **text, const char *with)
{
    free(*text);
    *text = NULL;
    return !with || !*with || (*text = kdkio_copy_string(with));
}

bool kdkio_schema_set_unit(struct schema *schema, int column, const char *unit)
{
    return replace(&schema->units[column], unit);
}

bool kdkio_schema_set_datatype(struct schema *schema, int column, const char *datatype)
{
    return replace(&schema->datatypes[column], datatype);
}

void kdkio_schema_forget_units(struct schema *schema)
{
    for (int i = 0; i < schema->numbers + schema->texts; i++) kdkio_schema_set_unit(schema, i, NULL);
}

int kdkio_schema_state_columns(const struct schema *schema)
{
    return schema->dimension * (schema->has_velocity ? 2 : 1);
}

bool kdkio_schema_start(struct schema *schema, int dimension, bool has_velocity, bool numbered)
{
    schema->dimension = dimension;
    schema->has_velocity = has_velocity;
    schema->numbered = numbered || dimension > 3;
    char name[STATE_NAME_SIZE];
    for (int i = 0; i < kdkio_schema_state_columns(schema); i++)
        if (!kdkio_schema_add_number(
                schema, kdkio_state_name(name, schema->numbered, i >= dimension, i % dimension), LANE_NUMBER))
            return false;
    return true;
}

int kdkio_schema_find(const struct schema *schema, const char *name)
{
    int found = NO_COLUMN;
    for (int i = 0; i < schema->numbers + schema->texts; i++) {
        if (strcmp(schema->names[i], name) == 0) return i;
        if (found == NO_COLUMN && kdkio_same_name(schema->names[i], name)) found = i;
    }
    return found;
}

bool kdkio_schema_is_series(const struct schema *schema)
{
    return kdkio_schema_find(schema, SNAPSHOT_COLUMN) != NO_COLUMN &&
           kdkio_schema_find(schema, BODY_INDEX_COLUMN) != NO_COLUMN;
}

const char *kdkio_schema_list(const struct schema *schema, int first)
{
    static _Thread_local char list[1024];
    size_t used = 0;
    for (int i = first; i < schema->numbers + schema->texts && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", schema->names[i]);
    return used ? list : "none";
}

void kdkio_schema_free(struct schema *schema)
{
    kdkio_schema_forget_units(schema);
    for (int i = 0; i < schema->numbers + schema->texts; i++) {
        free(schema->names[i]);
        replace(&schema->datatypes[i], NULL);
    }
    for (int i = 0; i < schema->numbers; i++) json_decrefp(&schema->labels[i]);
    schema->numbers = schema->texts = 0;
}
