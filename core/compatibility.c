/* Refuses settings that do not fit together, saying why. */
#include "plan.h"

#include <stdio.h>

kdk_status kdki_check_arguments(const kdk_system *system)
{
    for (size_t i = 0; i < system->term_count; i++) {
        const term *term = system->terms[i];
        const kdk_parameter *parameter;
        for (size_t k = 0; (parameter = kdk_force_parameter(term->force, k)); k++) {
            if (term->columns[k] == NO_COLUMN) {
                if (!isnan(term->values[k])) continue;
                return FAIL(KDK_ERROR_CONFLICT, "the force %s needs a value or a column for %s",
                            term->force->plugin.name, parameter->name);
            }
            const column *column = &system->columns[term->columns[k]];
            for (size_t body = 0; body < system->count; body++) {
                if (kdki_parameter_allows(parameter, column->values[body])) continue;
                char where[160];
                snprintf(where, sizeof where, " for body %zu in the column '%.80s'", body, column->name);
                return kdki_fail_range(term->force, parameter, column->values[body], where);
            }
        }
    }
    return KDK_OK;
}

/* What about a law the method cannot handle, or NULL. */
static const char *misfit(const method *method, const kdk_plugin *law)
{
    if (law->kind == KDK_LAW_RATE && method->form != RUNGE_KUTTA) return "is a first-order system";
    if (law->kind == KDK_LAW_FIELDS && !(method->traits & TAKES_FIELDS))
        return "has a magnetic force, which reads the velocity";
    if (law->kind == KDK_LAW_KINETIC && method->traits & NEEDS_PLAIN_DRIFT) return "is a kinetic rule";
    if (law->flags & KDK_READS_VELOCITY && !(method->traits & TAKES_VELOCITY)) return "reads the velocity";
    return NULL;
}

static const kdk_plugin *first_misfit(const kdk_system *system, const method *method)
{
    for (size_t i = 0; i < system->term_count; i++)
        if (misfit(method, &system->terms[i]->force->plugin)) return &system->terms[i]->force->plugin;
    return NULL;
}

static kdk_status check_method(const kdk_system *system)
{
    const method *chosen = system->settings.method, *other;
    const kdk_plugin *law = first_misfit(system, chosen);
    if (!law) return KDK_OK;
    name_list fitting = {""};
    for (size_t i = 0; (other = kdki_method_at(i)); i++)
        if (!first_misfit(system, other)) kdki_list_name(&fitting, other->info.name);
    return FAIL(KDK_ERROR_CONFLICT, "the method %s cannot step %s, which %s; choose from %s",
                chosen->info.name, law->name, misfit(chosen, law), fitting.text);
}

static kdk_status check_clocks(const kdk_system *system)
{
    if (!system->clocks)
        return system->clock.dt != 0 ? KDK_OK : FAIL(KDK_ERROR_CONFLICT, "dt has not been set");
    for (size_t i = 0; i < system->count; i++)
        if (system->clocks[i].dt == 0) return FAIL(KDK_ERROR_CONFLICT, "dt has not been set for body %zu", i);
    const term *pair = kdki_term_of_kind(system, KDK_LAW_PAIR);
    if (!pair) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "bodies that feel each other through %s must share one dt and one time",
                pair->force->plugin.name);
}

static kdk_status check_sources(const kdk_system *system)
{
    const term *pair = kdki_term_of_kind(system, KDK_LAW_PAIR);
    for (size_t i = 0; pair && i < system->count; i++)
        if (is_stopped(system, i) && is_source(system, pair, i))
            return FAIL(KDK_ERROR_CONFLICT,
                        "body %zu is stopped, but a source of %s cannot be: set its %s to 0", i,
                        pair->force->plugin.name, pair->force->parameters[0].name);
    return KDK_OK;
}

static bool has_wall(const kdk_system *system, wall_kind kind)
{
    for (int axis = 0; axis < system->dimension; axis++)
        if (system->settings.walls[axis].kind == kind) return true;
    return false;
}

static kdk_status check_energy_tracking(const kdk_system *system)
{
    if (!system->tracked[TRACK_ENERGY_DRIFT] || kdk_system_conserves_energy(system)) return KDK_OK;
    const kdk_force *force = kdki_force_without_potential(system);
    if (force)
        return FAIL(KDK_ERROR_CONFLICT, "energy cannot be tracked: %s has no potential", force->plugin.name);
    force = kdki_force_with(system, KDK_READS_TIME | KDK_READS_VELOCITY);
    if (!force) force = kdki_term_of_kind(system, KDK_LAW_PAIR)->force;
    return FAIL(KDK_ERROR_CONFLICT, "energy cannot be tracked: %s does not conserve a body's energy",
                force->plugin.name);
}

/* Why the options cannot be combined, or NULL. */
static const char *clash_of_options(const kdk_system *system)
{
    bool walls = has_wall(system, WALL_PERIODIC) || has_wall(system, WALL_REFLECT);
    bool extremes =
        system->tracked[TRACK_RMIN2] || system->tracked[TRACK_RMAX2] || system->tracked[TRACK_ZMAX];
    if (kdk_system_is_first_order(system)) {
        if (extremes || system->tracked[TRACK_ENERGY_DRIFT])
            return "tracking needs velocities, and a first-order system has none";
        if (has_wall(system, WALL_REFLECT))
            return "a reflecting wall turns the velocity, and a first-order system has none";
    }
    if (extremes && walls)
        return "rmin, rmax and zmax cannot be tracked in a box, where the path jumps at the walls";
    if (system->settings.tolerance == 0) return NULL;
    if (kdki_term_of_kind(system, KDK_LAW_PAIR))
        return "a tolerance gives each body its own dt, so it cannot be combined with a force between bodies";
    if (system->extras[STOP_TIME])
        return "a tolerance compares runs at the end time, so it cannot be combined with stops";
    if (walls) return "a tolerance needs a smooth path, so it cannot be combined with walls";
    return NULL;
}

kdk_status kdki_check_stepping(const kdk_system *system)
{
    kdk_status status = check_method(system);
    if (!status) status = check_clocks(system);
    if (!status) status = check_sources(system);
    if (status) return status;
    const char *reason = clash_of_options(system);
    return reason ? FAIL(KDK_ERROR_CONFLICT, "%s", reason) : check_energy_tracking(system);
}
