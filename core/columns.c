/* Named per-body columns. They are doubles in every precision, so that a frequency keeps its digits. */
#include "system.h"

#include <stdlib.h>

static int index_of(const kdk_system *system, const char *name)
{
    for (int i = 0; i < system->column_count; i++)
        if (strcmp(name, system->columns[i].name) == 0) return i;
    return NO_COLUMN;
}

kdk_status kdki_find_column(const kdk_system *system, const char *name, int *index)
{
    if (!name) return FAIL(KDK_ERROR_ARGUMENT, "a column's name must not be NULL");
    if ((*index = index_of(system, name)) != NO_COLUMN) return KDK_OK;
    name_list choices = {""};
    for (int i = 0; i < system->column_count; i++) kdki_list_name(&choices, system->columns[i].name);
    return FAIL(KDK_ERROR_ARGUMENT, "there is no column '%s'; %s%s", name,
                *choices.text ? "choose from " : "none has been set", choices.text);
}

kdk_status kdki_add_column(kdk_system *system, const char *name)
{
    column *columns = realloc(system->columns, (system->column_count + 1) * sizeof *columns);
    if (!columns) return FAIL_MEMORY();
    system->columns = columns;
    column added = {strdup(name), kdki_array_create(system->count, sizeof(double))};
    if (!added.name || !added.values) {
        free(added.name);
        kdki_array_destroy(added.values);
        return FAIL_MEMORY();
    }
    columns[system->column_count++] = added;
    return KDK_OK;
}

kdk_status kdk_system_set_column(kdk_system *system, const char *name, size_t first, size_t count,
                                 const double *values)
{
    if (!name) return FAIL_NULL("name");
    kdk_status status = kdki_check_bodies(system, first, count, values);
    if (!status && index_of(system, name) == NO_COLUMN) status = kdki_add_column(system, name);
    if (status || count == 0) return status;
    memcpy(system->columns[index_of(system, name)].values + first, values, count * sizeof *values);
    kdki_discard_plan(system);
    return KDK_OK;
}

kdk_status kdk_system_get_column(const kdk_system *system, const char *name, size_t first, size_t count,
                                 double *values)
{
    int index;
    kdk_status status = kdki_check_bodies(system, first, count, values);
    if (!status) status = kdki_find_column(system, name, &index);
    for (size_t i = 0; !status && i < count; i++)
        values[i] = canonical(system->columns[index].values[first + i]);
    return status;
}
