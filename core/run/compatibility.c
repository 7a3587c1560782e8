#include "compatibility.h"

#include "core/run/watching.h"

static kdk_status check_clocks(const kdk_system *system)
{
    if (!clocks_of(system))
        return system->clock.dt != 0 || system->count == 0 ? KDK_OK
                                                           : FAIL(KDK_ERROR_CONFLICT, "dt has not been set");
    for (size_t i = 0; i < system->count; i++)
        if (clocks_of(system)[i].dt == 0)
            return FAIL(KDK_ERROR_CONFLICT, "dt has not been set for body %zu", i);
    const term *pair = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR);
    if (!pair) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "bodies that feel each other through %s must share one dt and one time",
                pair->force->plugin.name);
}

static kdk_status check_sources(const kdk_system *system)
{
    const term *pair = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR);
    for (size_t i = 0; pair && i < system->count; i++)
        if (is_stopped(system, i) && is_source(system, pair, i))
            return FAIL(KDK_ERROR_CONFLICT,
                        "body %zu is stopped, but a source of %s cannot be: set its %s to 0", i,
                        pair->force->plugin.name, pair->force->parameters[0].name);
    return KDK_OK;
}

static kdk_status check_tolerance(const kdk_system *system, unsigned watching)
{
    if (system->settings.tolerance == 0) return KDK_OK;
    if (kdki_term_of_kind(&system->terms, KDK_LAW_PAIR))
        return FAIL(
            KDK_ERROR_CONFLICT,
            "a tolerance gives each body its own dt, so it cannot be combined with a force between bodies");
    if (watching & STOPS_BODIES)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance compares runs at the end time, so it cannot be combined with stops");
    if (watching & MOVES_BODIES)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance needs a smooth path, so it cannot be combined with walls");
    return KDK_OK;
}

kdk_status kdki_check_stepping(const kdk_system *system)
{
    const watcher_set watchers = kdki_watchers_of(system);
    kdk_status status = kdki_check_method(system);
    if (!status) status = check_clocks(system);
    if (!status) status = check_sources(system);
    if (!status) status = check_tolerance(system, watchers.traits);
    for (size_t i = 0; !status && i < watchers.count; i++)
        if (watchers.at[i]->check) status = watchers.at[i]->check(system, watchers.traits);
    return status;
}

static bool differs_among_sources(const kdk_system *system, const term *pair, size_t parameter)
{
    double last = NAN;
    for (size_t body = 0; pair->columns[parameter] != NO_COLUMN && body < system->count; body++) {
        if (!is_source(system, pair, body)) continue;
        const double value = argument_of(system, pair, parameter, body);
        if (value != last && !isnan(last)) return true;
        last = value;
    }
    return false;
}

void kdki_warn_of_settings(kdk_system *system)
{
    const term *pair = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR);
    for (size_t k = 1; pair && k < pair->force->plugin.parameter_count; k++)
        if (differs_among_sources(system, pair, k))
            kdki_warn(
                &system->warnings,
                "%s of %s differs between sources, and each body uses its own, so two bodies do not pull "
                "each other equally and momentum and energy are not kept; give all sources one value",
                pair->force->parameters[k].name, pair->force->plugin.name);
}
