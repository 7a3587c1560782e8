#include "columns.h"

static const array_spec column = {
    .name = "column", .item_size = sizeof(double), .traits = IS_COLUMN | DEFINES_MOTION};

bool kdki_is_column(const body_array *array)
{
    return array->spec->traits & IS_COLUMN && array->data;
}

static body_array *entry_of(const kdk_system *system, const char *name)
{
    for (body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count; array++)
        if (array->spec->traits & IS_COLUMN && strcmp(name, array->name) == 0) return array;
    return NULL;
}

kdk_status kdki_find_column(const kdk_system *system, const char *name, int *place)
{
    if (!name) return FAIL(KDK_ERROR_ARGUMENT, "a column's name must not be NULL");
    const body_array *found = entry_of(system, name);
    if (found && found->data) {
        *place = (int)(found - system->arrays.at);
        return KDK_OK;
    }
    name_list choices = {""};
    for (int i = 0; i < system->arrays.count; i++)
        if (kdki_is_column(&system->arrays.at[i])) kdki_list_name(&choices, system->arrays.at[i].name);
    return FAIL(KDK_ERROR_ARGUMENT, "there is no column '%s'; %s%s", name,
                *choices.text ? "choose from " : "none has been set", choices.text);
}

kdk_status kdk_system_set_column(kdk_system *system, const char *name, size_t first, size_t count,
                                 const double *values)
{
    if (!name) return FAIL_NULL("name");
    TRY(kdki_check_bodies(system, first, count, values));
    if (!entry_of(system, name)) TRY(revised(system, kdki_list_array(&system->arrays, &column, name, 1)));
    TRY(kdki_fill_array(&system->arrays, entry_of(system, name)));
    if (count == 0) return KDK_OK;
    memcpy((double *)entry_of(system, name)->data + first, values, count * sizeof *values);
    kdki_note_new_values(system, first, count);
    return KDK_OK;
}

void kdki_note_new_values(kdk_system *system, size_t first, size_t count)
{
    size_t *range = system->unchecked;
    edit(system);
    if (pair_law_of(system)) revise(system); /* the plan lists the sources */
    if (system->clock.dt == 0 && !system->settings.adapts)
        revise(system); /* and checks that bodies have a dt */
    if (count == 0) return;
    range[0] = range[0] < range[1] ? smaller(range[0], first) : first;
    range[1] = larger(range[1], first + count);
}

kdk_status kdk_system_get_column(const kdk_system *system, const char *name, size_t first, size_t count,
                                 double *values)
{
    int place;
    TRY(kdki_check_bodies(system, first, count, values));
    TRY(kdki_find_column(system, name, &place));
    for (size_t i = 0; i < count; i++)
        values[i] = canonical(((const double *)system->arrays.at[place].data)[first + i]);
    return KDK_OK;
}

void kdki_respecify_column(kdk_system *system, int place, const array_spec *spec)
{
    for (int i = 0; i < system->arrays.count; i++) {
        body_array *array = &system->arrays.at[i];
        if (i != place && array->spec != spec) continue;
        array->spec = i == place ? spec : &column;
        array->output = array->spec->output;
    }
}

kdk_status kdki_need_strengths(kdk_system *system)
{
    static const char name[] = "strength of each source";
    term *pair = (term *)pair_law_of(system);
    if (pair->columns[0] != NO_COLUMN) return KDK_OK;
    TRY(kdk_system_set_column(system, name, 0, 0, NULL));
    TRY(kdki_find_column(system, name, &pair->columns[0]));
    for (size_t body = 0; body < system->count; body++)
        ((double *)system->arrays.at[pair->columns[0]].data)[body] = pair->values[0];
    return revised(system, KDK_OK);
}
