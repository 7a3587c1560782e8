#include "io/description/forces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/description/formulas.h"
#include "io/units/laws.h"

static const kdk_parameter *find_parameter(const kdk_force *law, const char *name)
{
    const kdk_parameter *parameter;
    for (size_t i = 0; (parameter = kdk_force_parameter(law, i)); i++)
        if (strcmp(parameter->name, name) == 0) break;
    return parameter;
}

bool kdkio_is_parameter(const kdk_force *law, const char *name)
{
    return find_parameter(law, name) != NULL;
}

struct table_source kdkio_table_source(const kdk_force *law, const struct assignment *set)
{
    const char *file = set->quantity.file ? set->quantity.file : "", *at = strrchr(file, '@');
    struct table_source whole = {AS_TABLE, file, strlen(file), NULL};
    const kdk_table_spec *table;
    for (size_t i = 0; (table = kdk_force_table(law, i)); i++)
        if (strcmp(table->name, set->parameter) == 0) return whole;
    const kdk_path_reader *paths = kdk_force_describe(law)->paths;
    for (size_t i = 0; paths && i < KDK_MAX_FILES && paths->files[i].name; i++)
        if (strcmp(paths->files[i].name, set->parameter) == 0) return whole.use = AS_PATHS, whole;
    whole.use =
        strcmp(set->parameter, "center") == 0 && !find_parameter(law, "center") ? AS_CENTER : AS_HISTORY;
    if (whole.use == AS_CENTER || !at || !at[1]) return whole;
    return (struct table_source){AS_HISTORY, file, (size_t)(at - file), at + 1};
}

bool kdkio_carries_unit(const kdk_force *law, const struct assignment *set)
{
    const struct table_source source = kdkio_table_source(law, set);
    return source.use == AS_HISTORY && !source.column && kdkio_split_measure(source.file, &(double){0});
}

static bool check_assignment(const struct force_entry *entry, const kdk_force *law,
                             const struct assignment *set)
{
    const struct quantity given = set->quantity;
    const struct table_source source = kdkio_table_source(law, set);
    if (source.use != AS_HISTORY)
        return given.file ||
               fail_usage("`forces` %s: %s takes a file, with %s", entry->name, set->parameter,
                          source.use == AS_CENTER  ? "the columns t, x, y, z, or a point such as 1,0,0"
                          : source.use == AS_PATHS ? "its sources' paths"
                                                   : "a table");
    /* Any value that is in range shows whether the force has a parameter of this name. */
    const kdk_parameter *parameter = find_parameter(law, set->parameter);
    const double some_value = parameter ? nextafter(parameter->minimum, parameter->maximum) : 0;
    return kdkio_library_ok(
               kdk_force_check_value(law, set->parameter, isnan(given.value) ? some_value : given.value)) &&
           (!given.file || source.column || kdkio_carries_unit(law, set) ||
            fail_usage("`forces` %s: %s must be a finite number or @column, not '%s'; to follow a table, "
                       "give FILE@column",
                       entry->name, set->parameter, given.file));
}

bool kdkio_forces_open(struct forces *forces, const struct force_list *list)
{
    forces->list = list;
    for (int i = 0; i < list->count; i++) {
        const struct force_entry *entry = &list->entries[i];
        if (!forces->laws[i]) {
            if (!(entry->formula ? kdkio_formula_open(&forces->opened[i], entry, NULL, NULL)
                                 : kdkio_library_ok(kdk_force_open(&forces->opened[i], entry->name))))
                return false;
            forces->laws[i] = forces->opened[i];
        }
        for (int k = 0; k < entry->count; k++)
            if (!check_assignment(entry, forces->laws[i], &entry->assignments[k])) return false;
    }
    return true;
}

void kdkio_forces_close(struct forces *forces)
{
    for (int i = 0; i < MAX_FORCES; i++)
        kdk_force_close(forces->opened[i]), kdk_force_close(forces->rescaled[i]);
    struct attached_data *entries = (struct attached_data *)forces->attached.bytes;
    for (size_t i = 0; i < forces->attached.size / sizeof *entries; i++) free(entries[i].name);
    kdkio_buffer_free(&forces->attached);
}

bool kdkio_force_has_sources(const struct forces *forces, int force)
{
    return kdk_force_describe(forces->laws[force])->kind == KDK_LAW_PAIR;
}

bool kdkio_forces_give_paths(const struct forces *forces)
{
    for (int i = 0; i < forces->list->count; i++)
        if (kdk_force_describe(forces->laws[i])->paths) return true;
    return false;
}

const struct quantity *kdkio_assigned(const struct force_entry *entry, const char *parameter)
{
    FOR_ASSIGNMENTS(set, entry)
        if (strcmp(set->parameter, parameter) == 0) return &set->quantity;
    return NULL;
}

struct quantity kdkio_force_parameter(const struct forces *forces, int force, size_t index)
{
    const kdk_parameter *parameter = kdk_force_parameter(forces->laws[force], index);
    const struct quantity *given = kdkio_assigned(&forces->list->entries[force], parameter->name);
    if (given) return *given;
    if (parameter->flags & KDK_TURNS_LAW && kdkio_assigned(&forces->list->entries[force], "pattern_speed"))
        return (struct quantity){0, NULL, NULL};
    /* A source's strength, and what a star's light does to a body, are each body's own. */
    const bool is_about_star = kdk_force_describe(forces->laws[force])->flags & KDK_ABOUT_SOURCE;
    const bool is_own = index == 0 && (kdkio_force_has_sources(forces, force) ||
                                       (is_about_star && isnan(parameter->default_value)));
    return (struct quantity){parameter->default_value, is_own ? parameter->name : NULL, NULL};
}

const char *kdkio_force_name(const struct forces *forces, int force)
{
    return kdk_force_describe(forces->laws[force])->name;
}

bool kdkio_parameter_at_scale(const struct forces *forces, int force, const char *name, double *value)
{
    char what[WHAT_SIZE], dimension[KDK_DIMENSION_SIZE];
    if (!is_rescaled(forces->scale)) return true;
    if (!kdkio_describe_parameter(forces->laws[force], name, dimension, what)) return false;
    *value /= kdkio_scale_of(forces->scale, dimension);
    return true;
}

bool kdkio_forces_units(const struct forces *forces, const char **declared)
{
    *declared = NULL;
    for (int i = 0, first = 0; i < forces->list->count; i++) {
        const char *own = kdkio_law_units(forces->laws[i]);
        if (own && !*declared) *declared = own, first = i;
        if (own && strcmp(own, *declared) != 0)
            return fail_conflict("%s is in %s and %s in %s; choose the run's with `units`",
                                 kdkio_force_name(forces, first), *declared, kdkio_force_name(forces, i),
                                 own);
    }
    return true;
}

bool kdkio_units_at_hand(const struct forces *forces, const char *what, struct units *units)
{
    const char *declared;
    *units = *forces->units;
    return units->text ||
           (kdkio_forces_units(forces, &declared) &&
            (declared ? kdkio_units_read("KDK_UNITS", declared, units)
                      : fail_conflict("%s has a unit, but the run has none; give `units`, such as kpc,Myr",
                                      what)));
}

bool kdkio_forces_have_tree(const struct forces *forces)
{
    for (int i = 0; i < forces->list->count; i++)
        if (strcmp(kdkio_force_name(forces, i), KDK_TREE_LAW) == 0) return true;
    return false;
}
