#include "dimension.h"

#include "core/base/powers.h"
#include "core/law/parameters.h"

#include <stdlib.h>
#include <strings.h>

kdk_status kdk_force_parameter_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension)
{
    if (!force || !name || !dimension) return FAIL_NULL("force, name and dimension");
    size_t index;
    kdk_status status = kdki_find_parameter(force, name, &index);
    if (status || kdki_read_dimension(force->parameters[index].dimension, "", dimension)) return status;
    return FAIL(KDK_ERROR_CONFLICT,
                "%s declares the dimension of %s as '%s', and not in whole powers of L, T, M and Q",
                force->plugin.name, name, force->parameters[index].dimension);
}

static kdk_status find_array_group(const kdk_plugin *law, const char *name, size_t length, int *group,
                                   kdk_dimension *dimension)
{
    const char *at = law->table_dimensions ? law->table_dimensions : "";
    for (*group = 0; *group < MAX_ARRAY_GROUPS && *(at += strspn(at, " ,;"));) {
        const size_t size = strcspn(at, " ,:;");
        const char *colon = strchr(at, ':');
        if (size && size == length && strncasecmp(at, name, length) == 0 && colon &&
            kdki_read_dimension(colon + 1, ";", dimension))
            return KDK_OK;
        *group += *at == ':';
        at += *at == ':' ? strcspn(at, ";") : size;
    }
    return FAIL(KDK_ERROR_CONFLICT,
                "%s declares no dimension for %.*s in its tables: see KDK_TABLE_DIMENSIONS", law->name,
                (int)length, name);
}

kdk_status kdk_force_array_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension)
{
    if (!force || !name || !dimension) return FAIL_NULL("force, name and dimension");
    return find_array_group(&force->plugin, name, strlen(name), &(int){0}, dimension);
}

kdk_status kdki_make_scaled_table(table **made, const kdk_force *force, size_t index, const kdk_data *data,
                                  array_factor *factor, void *context)
{
    table_form form;
    TRY(kdki_choose_form(&form, force->tables[index].forms, data));
    for (int i = 0, group; i < form.axis_count + form.value_count; i++) {
        form_name *name = i < form.axis_count ? &form.axes[i] : &form.values[i - form.axis_count];
        kdk_dimension dimension;
        if (!name->array) continue;
        TRY(find_array_group(&force->plugin, name->text, (size_t)name->length, &group, &dimension));
        name->scale = factor(context, group, dimension);
    }
    return kdki_make_table(made, &form, data);
}
