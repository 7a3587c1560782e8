#include "forces.h"

#include "core/law/changes.h"
#include "core/law/parameters.h"
#include "core/state/columns.h"
#include "core/state/restart_point.h"

#include <stdio.h>

kdk_status kdk_system_attach_force(kdk_system *system, const kdk_force *force)
{
    if (!system || !force) return FAIL_NULL("system and force");
    TRY(kdki_add_term(&system->terms, force, system->dimension));
    const kdk_status status = kdki_use_restart_points(system, system->settings.adapts);
    if (status) kdki_remove_last_term(&system->terms);
    return revised(system, status);
}

kdk_status kdk_system_add_force(kdk_system *system, const char *name_or_path)
{
    if (!system) return FAIL_NULL("system");
    kdk_force *force;
    TRY(kdk_force_open(&force, name_or_path));
    const kdk_status status = kdk_system_attach_force(system, force);
    kdk_force_close(force);
    return status;
}

kdk_status kdk_system_remove_last_force(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (system->terms.count == 0) return FAIL(KDK_ERROR_CONFLICT, "the system has no force to remove");
    kdki_remove_last_term(&system->terms);
    return revised(system, kdki_use_restart_points(system, system->settings.adapts));
}

kdk_status kdki_check_force(const kdk_system *system, size_t force)
{
    if (!system) return FAIL(KDK_ERROR_ARGUMENT, "the system must not be NULL");
    if (force < system->terms.count) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "there is no force number %zu: the system has %zu", force,
                system->terms.count);
}

kdk_status kdki_find_argument(const kdk_system *system, size_t force, const char *parameter, size_t *index)
{
    if (!parameter) return FAIL(KDK_ERROR_ARGUMENT, "the parameter's name must not be NULL");
    TRY(kdki_check_force(system, force));
    const term *term = system->terms.at[force];
    TRY(kdki_find_parameter(term->force, parameter, index));
    if (*index < speed_place(term)) return KDK_OK;
    return kdki_check_placeable(term->force, system->dimension,
                                *index > speed_place(term) ? TO_TILT : TO_TURN);
}

kdk_status kdk_system_set_parameter(kdk_system *system, size_t force, const char *parameter, double value)
{
    size_t index;
    TRY(kdki_find_argument(system, force, parameter, &index));
    TRY(kdk_force_check_value(system->terms.at[force]->force, parameter, value));
    term *changed = system->terms.at[force];
    /* A game may change a value every frame, so keep the plan unless its layout, sources, star or checks
     * change. */
    if (changed->columns[index] != NO_COLUMN || changed->force->plugin.kind == KDK_LAW_PAIR ||
        changed->tables.histories[index] || index > speed_place(changed) || holds_speed(changed, index) ||
        changed->force->has_pieces || is_ensemble(system) ||
        kdki_force_with(&system->terms, KDK_ABOUT_SOURCE))
        revise(system);
    edit(system);
    kdki_replace_argument(changed, index);
    changed->values[index] = value;
    changed->columns[index] = NO_COLUMN;
    return KDK_OK;
}

kdk_status kdk_system_bind_parameter(kdk_system *system, size_t force, const char *parameter,
                                     const char *column)
{
    size_t index;
    int found;
    TRY(kdki_find_argument(system, force, parameter, &index));
    TRY(kdki_find_column(system, column, &found));
    revise(system);
    kdki_replace_argument(system->terms.at[force], index);
    system->terms.at[force]->columns[index] = found;
    return KDK_OK;
}

const term *kdki_star_term(const kdk_system *system)
{
    const term *kepler = kdki_term_named(&system->terms, "kepler");
    return kepler ? kepler : kdki_term_named(&system->terms, "gravity");
}

kdk_status kdki_check_arguments(const kdk_system *system)
{
    return kdki_check_arguments_of(system, 0, system->count);
}

kdk_status kdki_check_arguments_of(const kdk_system *system, size_t first, size_t end)
{
    for (size_t i = 0; i < system->terms.count; i++) {
        const term *term = system->terms.at[i];
        for (size_t k = 0; k < argument_count(term); k++) {
            const kdk_parameter *parameter = &term->force->parameters[k];
            if (term->columns[k] == NO_COLUMN) {
                if (!isnan(term->values[k])) continue;
                return FAIL(KDK_ERROR_CONFLICT, "the force %s needs a value or a column for %s",
                            term->force->plugin.name, parameter->name);
            }
            const double *column = column_at(system, term->columns[k]);
            for (size_t body = first; body < end; body++) {
                if (kdki_parameter_allows(parameter, column[body])) continue;
                char where[160];
                snprintf(where, sizeof where, " for body %zu in the column '%.80s'", body,
                         system->arrays.at[term->columns[k]].name);
                return kdki_fail_range(term->force, parameter, column[body], where);
            }
        }
    }
    return KDK_OK;
}
