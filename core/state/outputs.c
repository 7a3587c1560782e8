#include "outputs.h"

#include "core/state/elements.h"

const kdk_output *kdk_system_output(const kdk_system *system, size_t index)
{
    for (const body_array *array = NULL; system && (array = kdki_next_array(&system->arrays, array));)
        if (array->output.name && index-- == 0) return &array->output;
    return system ? kdki_element_output(system, index) : NULL;
}

const body_array *kdki_find_output(const kdk_system *system, const char *name)
{
    const body_array *found = NULL;
    for (const body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count;
         array++) {
        const char *own = array->output.name;
        if (array->data && own && strcmp(own, name) == 0 && (!found || found->idle)) found = array;
    }
    return found;
}

void kdki_read_output(const kdk_system *system, const body_array *array, size_t first, size_t count,
                      double *values)
{
    for (size_t body = first; body < first + count; body++) {
        double stored = value_at(array->data, body, array->item_size);
        *values++ = canonical(array->spec->show ? array->spec->show(system, body, stored) : stored);
    }
}

kdk_status kdk_system_get_output(const kdk_system *system, const char *name, size_t first, size_t count,
                                 double *values)
{
    if (!name) return FAIL_NULL("name");
    TRY(kdki_check_bodies(system, first, count, values));
    USE_DEFAULT_FLOAT_MODE;
    const body_array *array = kdki_find_output(system, name);
    if (array) {
        kdki_read_output(system, array, first, count, values);
        return KDK_OK;
    }
    const kdk_output *output;
    for (size_t i = 0; (output = kdki_element_output(system, i)); i++)
        if (strcmp(output->name, name) == 0) return kdki_read_element(system, i, first, count, values);
    name_list choices = {""};
    for (size_t i = 0; (output = kdk_system_output(system, i)); i++) kdki_list_name(&choices, output->name);
    return FAIL(KDK_ERROR_CONFLICT, "the system has no output '%s'; %s%s", name,
                *choices.text ? "choose from " : "it has none", choices.text);
}
