#include "compatibility.h"

#include "core/engine/watcher_set.h"
#include "core/formula/formula.h"
#include "core/law/changes.h"
#include "core/run/ensemble_checks.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/state/events.h"
#include "core/state/outputs.h"
#include "core/state/star.h"
#include "core/steppers/mapping.h"

static kdk_status check_clocks(const kdk_system *system)
{
    if (!clocks_of(system))
        return system->clock.dt != 0 || system->count == 0 ? KDK_OK
                                                           : FAIL(KDK_ERROR_CONFLICT, "dt has not been set");
    for (size_t i = 0; i < system->count; i++)
        if (clocks_of(system)[i].dt == 0)
            return FAIL(KDK_ERROR_CONFLICT, "dt has not been set for body %zu", i);
    const term *pair = pair_term(system);
    if (!pair) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "bodies that feel each other through %s must share one dt and one time, unless the method is "
                "adaptive",
                pair->force->plugin.name);
}

static kdk_status check_tree(const kdk_system *system)
{
    const settings *chosen = &system->settings;
    if (chosen->adapts)
        return FAIL(KDK_ERROR_CONFLICT,
                    "tree-gravity needs a fixed step, since adaptive ones would take its "
                    "error for their own: give a dt and no adaptive method, or use gravity");
    if (chosen->device)
        return FAIL(KDK_ERROR_CONFLICT, "tree-gravity does not run on a GPU: use the backend auto");
    return chosen->derivatives ? FAIL(KDK_ERROR_CONFLICT, "tree-gravity has no derivatives, since its force "
                                                          "jumps where a cell opens: use gravity")
                               : KDK_OK;
}

kdk_status kdki_check_tolerance(const kdk_system *system, double tolerance)
{
    /* Halving's is the error of a whole run, and an adaptive method's that of one step. */
    const double compensated_floor = kdki_method_of(system)->info.adaptive ? 1e-7 : 1e-5;
    const double float64_floor = kdki_method_of(system)->info.adaptive ? 1e-15 : 1e-13;
    if (!(tolerance > 0 && tolerance < 1))
        return FAIL(KDK_ERROR_ARGUMENT, "a tolerance is a relative error between 0 and 1, not %g", tolerance);
    if (system->precision == KDK_COMPENSATED && tolerance < compensated_floor)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance of %g is below the rounding floor of compensated precision, %g: use the "
                    "precision float64",
                    tolerance, compensated_floor);
    if (system->precision == KDK_FLOAT64 && tolerance < float64_floor)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance of %g is below the rounding floor of float64: ask for %g or more", tolerance,
                    float64_floor);
    if (system->precision != KDK_FLOAT32) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "a tolerance cannot be trusted in plain float32, where rounding "
                                    "hides the error: use the precision compensated or float64");
}

static kdk_status check_fixed(const kdk_system *system)
{
    const settings *chosen = &system->settings;
    const bool is_one_run = chosen->halves || pair_term(system);
    const char *what = chosen->longest_step > 0 || chosen->most_steps > 0 ? "a limit on steps"
                       : !may_have_ends(system) || !is_one_run            ? NULL
                       : chosen->halves ? "with a tolerance, an end that is set beforehand"
                                        : "with a force between bodies, an end that is set beforehand";
    if (!what) return check_clocks(system);
    return FAIL(KDK_ERROR_CONFLICT, "%s needs an adaptive method, and %s has a fixed step", what,
                kdk_system_method(system));
}

static kdk_status check_halving(const kdk_system *system, unsigned needs)
{
    if (!system->settings.halves) return KDK_OK;
    if (pair_term(system))
        return FAIL(
            KDK_ERROR_CONFLICT,
            "a tolerance gives each body its own dt, so it cannot be combined with a force between bodies");
    if (needs & STOPS_BODIES)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance compares runs at the end time, so it cannot be combined with stops");
    if (needs & MOVES_BODIES)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance needs a smooth path, so it cannot be combined with walls");
    if (system->settings.has_event[SECTION])
        return FAIL(KDK_ERROR_CONFLICT,
                    "with a fixed step a tolerance repeats the run, so it cannot be combined with "
                    "a section; use an adaptive method");
    return KDK_OK;
}

/* With the parameters of the first body, and of the last if they differ. */
static kdk_status check_potential(const kdk_system *system, const term *own)
{
    double values[2][KDK_MAX_PARAMETERS] = {{0}};
    for (size_t end = 0; own->force->has_pieces && system->count && end < 2; end++) {
        bool is_new = end == 0;
        for (size_t k = 0; k < own->force->plugin.parameter_count; k++) {
            values[end][k] = argument_of(system, own, k, end * (system->count - 1));
            is_new |= values[end][k] != values[0][k];
        }
        if (is_new)
            TRY(kdki_check_pieces(own->force, values[end], kdki_body_time(system, 0), system->dimension));
    }
    return KDK_OK;
}

kdk_status kdki_check_stepping(const kdk_system *system)
{
    const watcher_set watchers = kdki_watchers_of(system, variant_of(system), false);
    if (is_ensemble(system)) TRY(kdki_check_ensemble(system));
    if (has_tree(system)) TRY(check_tree(system));
    TRY(kdki_check_method(system));
    if (!system->settings.adapts) TRY(check_fixed(system));
    if (system->settings.tolerance > 0) TRY(kdki_check_tolerance(system, system->settings.tolerance));
    if (system->settings.merges && system->settings.adapts && kdki_find_output(system, "error"))
        return FAIL(KDK_ERROR_CONFLICT, "`estimate_error` cannot be combined with `merge`, since its second "
                                        "run may join other bodies: compare two tolerances instead");
    TRY(kdki_check_star(system));
    for (size_t i = 0; i < system->terms.count; i++) TRY(check_potential(system, system->terms.at[i]));
    if (family_of(kdki_method_of(system)) == WISDOM_HOLMAN && !members_in(system))
        TRY(kdki_check_mapping(system, watchers.needs & MOVES_BODIES));
    TRY(check_halving(system, watchers.needs));
    if (system->settings.frame_turns) TRY(kdki_check_frame(system));
    /* Those of an ensemble look at its joined systems. */
    for (size_t i = 0; !is_ensemble(system) && i < watchers.count; i++)
        if (watchers.at[i]->check) TRY(watchers.at[i]->check(system, watchers.needs));
    return KDK_OK;
}

static bool differs_among_sources(const kdk_system *system, const term *pair, size_t parameter)
{
    if (pair->columns[parameter] == NO_COLUMN) return false;
    const size_t first = next_source(system, pair, 0);
    FOR_SOURCES(body, system, pair)
        if (argument_of(system, pair, parameter, body) != argument_of(system, pair, parameter, first))
            return true;
    return false;
}

#ifdef WITHOUT_SLEEF
static void warn_of_libm(kdk_system *system, const kdk_force *law, bool turns)
{
    const graph *own = law->formula ? &law->formula->value : &(graph){0};
    bool calls_libm = turns || law->calls_libm || own->has_folded_function;
    FOR_NODES(n, own) calls_libm |= kdki_operations[own->nodes[n].operation].facts.is_sleefs;
    if (calls_libm) kdki_warn(&system->warnings, "%s turns, or calls " LIBM_WARNING, law->plugin.name);
}
#endif

void kdki_warn_of_settings(kdk_system *system)
{
#ifdef WITHOUT_SLEEF
    for (size_t i = 0; i < system->terms.count; i++) {
        const term *each = system->terms.at[i];
        warn_of_libm(system, each->force, is_turning(each) || is_tilted(each));
    }
    for (size_t i = 0; i < USER_EVENTS; i++)
        if (system->settings.event_laws[i]) warn_of_libm(system, system->settings.event_laws[i], false);
#endif
    const term *pair = pair_term(system);
    for (size_t k = 1; pair && k < pair->force->plugin.parameter_count; k++)
        if (differs_among_sources(system, pair, k))
            kdki_warn(
                &system->warnings,
                "%s of %s differs between sources, and each body uses its own, so two bodies do not pull "
                "each other equally and momentum and energy are not kept; give all sources one value",
                pair->force->parameters[k].name, pair->force->plugin.name);
}
