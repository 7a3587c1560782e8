#include "io/description/forces.h"

#include <math.h>
#include <string.h>

#include "io/base/failure.h"

/* Any value that is in range shows whether the force has a parameter of this name. */
static double some_valid_value(const kdk_force *force, const char *name)
{
    const kdk_parameter *parameter;
    for (size_t i = 0; (parameter = kdk_force_parameter(force, i)); i++)
        if (strcmp(parameter->name, name) == 0) return nextafter(parameter->minimum, parameter->maximum);
    return 0;
}

bool kdkio_forces_open(struct forces *forces, const struct force_list *list)
{
    forces->list = list;
    for (int i = 0; i < list->count; i++) {
        const struct force_entry *entry = &list->entries[i];
        if (!forces->laws[i]) {
            if (!kdkio_library_ok(kdk_force_open(&forces->opened[i], entry->name))) return false;
            forces->laws[i] = forces->opened[i];
        }
        for (int k = 0; k < entry->count; k++) {
            const char *parameter = entry->assignments[k].parameter;
            struct quantity quantity = entry->assignments[k].quantity;
            double value = quantity.column ? some_valid_value(forces->laws[i], parameter) : quantity.value;
            if (!kdkio_library_ok(kdk_force_check_value(forces->laws[i], parameter, value))) return false;
        }
    }
    return true;
}

void kdkio_forces_close(struct forces *forces)
{
    for (int i = 0; i < MAX_FORCES; i++) kdk_force_close(forces->opened[i]);
}

bool kdkio_force_has_sources(const struct forces *forces, int force)
{
    return kdk_force_describe(forces->laws[force])->kind == KDK_LAW_PAIR;
}

struct quantity kdkio_force_parameter(const struct forces *forces, int force, size_t index)
{
    const kdk_parameter *parameter = kdk_force_parameter(forces->laws[force], index);
    const struct force_entry *entry = &forces->list->entries[force];
    for (int i = 0; i < entry->count; i++)
        if (strcmp(entry->assignments[i].parameter, parameter->name) == 0)
            return entry->assignments[i].quantity;
    return (struct quantity){parameter->default_value,
                             index == 0 && kdkio_force_has_sources(forces, force) ? parameter->name : NULL};
}

const char *kdkio_force_name(const struct forces *forces, int force)
{
    return kdk_force_describe(forces->laws[force])->name;
}
