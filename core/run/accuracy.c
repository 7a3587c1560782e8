/* The method and the tolerance, which decide together how errors are kept in hand. */
#include "core/run/compatibility.h"
#include "core/run/halving.h"
#include "core/run/reference_run.h"
#include "core/state/restart_point.h"
#include "core/state/timing.h"
#include "core/steppers/controller.h"
#include "core/steppers/mapping.h"
#include "core/steppers/methods.h"

enum { DEFAULT_HALVINGS = 12, MAX_HALVINGS = 30 };

static kdk_status use_arrays(kdk_system *system, const settings *chosen)
{
    revise(system);
    TRY(kdki_use_halving(system, chosen->halves));
    TRY(kdki_use_control(system, chosen->adapts));
    TRY(kdki_use_mapping(system, chosen->method && family_of(chosen->method) == WISDOM_HOLMAN));
    return kdki_use_restart_points(system, chosen->adapts);
}

static kdk_status choose(kdk_system *system, const method *method, double tolerance)
{
    settings chosen = system->settings;
    chosen.method = method;
    chosen.tolerance = tolerance;
    chosen.adapts = method && method->info.adaptive;
    chosen.halves = tolerance > 0 && !chosen.adapts;
    kdk_status status = use_arrays(system, &chosen);
    if (status) {
        use_arrays(system, &system->settings); /* which it has, so this cannot fail */
        return status;
    }
    system->settings = chosen;
    if (!chosen.adapts) kdki_disable_reference_run(system);
    if (chosen.halves || chosen.adapts) kdki_restart_clocks(system);
    return KDK_OK;
}

kdk_status kdk_system_set_method(kdk_system *system, const char *name)
{
    if (!system || !name) return FAIL_NULL("system and name");
    const method *method;
    TRY(kdki_find_method(name, &method));
    return choose(system, method, system->settings.tolerance);
}

kdk_status kdk_system_set_tolerance(kdk_system *system, double tolerance, int halvings)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    if (halvings && (halvings < 2 || halvings > MAX_HALVINGS))
        return FAIL(KDK_ERROR_ARGUMENT, "the limit of halvings is %d; it must be 2 to %d", halvings,
                    MAX_HALVINGS);
    if (tolerance != 0) TRY(kdki_check_tolerance(system, tolerance));
    TRY(choose(system, system->settings.method, tolerance));
    system->settings.halvings = halvings ? halvings : DEFAULT_HALVINGS;
    return KDK_OK;
}

int kdk_system_is_adaptive(const kdk_system *system)
{
    return system && system->settings.adapts;
}
