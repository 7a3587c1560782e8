#include "form.h"

#include <string.h>
#include <strings.h>

#define MARKS " ,:;|#?"

/* Reads names up to a colon, a semicolon or the end. Gives their number, or 0 if they are malformed. */
static int read_names(const char **text, form_name *names, int most)
{
    const char *at = *text;
    for (int count = 0; count < most; at++) {
        at += strspn(at, " ");
        form_name *name = &names[count++];
        *name = (form_name){.mirrored = *at == '|', .counts = *at == '#', .scale = 1};
        name->text = at += name->mirrored || name->counts;
        at += name->length = (int)strcspn(at, MARKS);
        if (name->length == 0 || (name->mirrored && *at++ != '|')) return 0;
        at += name->optional = *at == '?';
        *text = at += strspn(at, " ");
        if (*at != ',') return count;
    }
    return 0;
}

/* Moves the text on to the next form, or to NULL after the last. */
static bool read_form(table_form *form, const char **text)
{
    form->axis_count = read_names(text, form->axes, KDK_MAX_TABLE_AXES);
    if (!form->axis_count || *(*text)++ != ':') return false;
    form->value_count = read_names(text, form->values, MAX_NAMED_VALUES);
    if (!form->value_count || (**text && **text != ';')) return false;
    *text = **text ? *text + 1 : NULL;
    for (int i = 0; i < form->axis_count; i++)
        if (form->axes[i].optional || (form->axes[i].counts && (i == 0 || i < form->axis_count - 1)))
            return false;
    return true;
}

bool kdki_forms_are_sound(const char *forms)
{
    table_form form;
    while (forms)
        if (!read_form(&form, &forms)) return false;
    return true;
}

/* The array of this name, or else of this name in another letter case. */
static const kdk_array *find_array(const kdk_data *data, const form_name *name)
{
    const kdk_array *found = NULL;
    for (const kdk_array *array = data->arrays; array < data->arrays + data->count; array++) {
        if (strlen(array->name) != (size_t)name->length) continue;
        if (strncmp(array->name, name->text, (size_t)name->length) == 0) return array;
        if (!found && strncasecmp(array->name, name->text, (size_t)name->length) == 0) found = array;
    }
    return found;
}

static bool matches(table_form *form, const kdk_data *data)
{
    bool whole = true, has_value = false;
    for (int i = 0; i < form->axis_count; i++)
        whole &= !!(form->axes[i].array = find_array(data, &form->axes[i]));
    for (form_name *value = form->values; value < form->values + form->value_count; value++) {
        has_value |= !!(value->array = find_array(data, value));
        whole &= value->array || value->optional;
    }
    return whole && has_value;
}

static kdk_status check_data(const kdk_data *data)
{
    bool sound = data && data->origin && (data->arrays || data->count == 0);
    for (size_t i = 0; sound && i < data->count; i++) sound = data->arrays[i].name && data->arrays[i].values;
    return sound ? KDK_OK
                 : FAIL(KDK_ERROR_ARGUMENT, "a table's data, origin, names and values must not be NULL");
}

static kdk_status refuse_names(const kdk_data *data, const char *lead, const char *wanted)
{
    name_list given = {""}, needed = {""};
    for (size_t i = 0; i < data->count; i++) kdki_list_name(&given, data->arrays[i].name);
    for (char *at = needed.text; *wanted && at < needed.text + sizeof needed.text - 16; wanted++) {
        if (*wanted == ';') at = stpcpy(at, "; or");
        if (*wanted == ':') at = stpcpy(at, " and");
        if (!strchr(":;|#?", *wanted)) *at++ = *wanted;
    }
    return FAIL(KDK_ERROR_DATA, "%s has %s, but this table needs %s%s", data->origin,
                data->count ? given.text : "no numbers", lead, needed.text);
}

kdk_status kdki_choose_form(table_form *form, const char *forms, const kdk_data *data)
{
    TRY(check_data(data));
    for (const char *rest = forms; rest;)
        if (read_form(form, &rest) && matches(form, data)) return KDK_OK;
    return refuse_names(data, "", forms);
}

kdk_status kdki_form_in_time(table_form *form, const char *value, const kdk_data *data)
{
    *form = (table_form){1,
                         1,
                         {{.text = "t", .length = 1, .scale = 1}},
                         {{.text = value, .length = (int)strlen(value), .scale = 1}}};
    TRY(check_data(data));
    return matches(form, data) ? KDK_OK : refuse_names(data, "t and ", value);
}

const kdk_array *kdki_stray_array(const table_form *form, const kdk_data *data)
{
    bool lacks = false;
    for (int i = 0; i < form->value_count; i++) lacks |= !form->values[i].array;
    for (const kdk_array *array = data->arrays; lacks && array < data->arrays + data->count; array++) {
        bool read = false;
        for (int i = 0; i < form->axis_count; i++) read |= form->axes[i].array == array;
        for (int i = 0; i < form->value_count; i++) read |= form->values[i].array == array;
        if (!read) return array;
    }
    return NULL;
}
