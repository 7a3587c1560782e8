/* The method and the tolerance, which decide together how errors are kept in hand. */
#include "core/run/compatibility.h"
#include "core/run/method_choice.h"
#include "core/run/reference_run.h"

enum { DEFAULT_HALVINGS = 12, MAX_HALVINGS = 30 };

kdk_status kdk_system_set_method(kdk_system *system, const char *name)
{
    if (!system || !name) return FAIL_NULL("system and name");
    const method *method;
    TRY(kdki_find_method(name, &method));
    TRY(kdki_choose_method(system, method, method->info.adaptive, system->settings.tolerance));
    if (!method->info.adaptive) kdki_disable_reference_run(system);
    return KDK_OK;
}

kdk_status kdk_system_set_tolerance(kdk_system *system, double tolerance, int halvings)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    if (halvings && (halvings < 2 || halvings > MAX_HALVINGS))
        return FAIL(KDK_ERROR_ARGUMENT, "the limit of halvings is %d; it must be 2 to %d", halvings,
                    MAX_HALVINGS);
    if (tolerance != 0) TRY(kdki_check_tolerance(system, tolerance));
    TRY(kdki_choose_method(system, system->settings.method, system->settings.adapts, tolerance));
    system->settings.halvings = halvings ? halvings : DEFAULT_HALVINGS;
    return KDK_OK;
}

kdk_status kdk_system_estimate_error(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (!kdk_system_is_adaptive(system))
        return FAIL(
            KDK_ERROR_CONFLICT,
            "a second run estimates the error of an adaptive method; with a fixed step, a tolerance does");
    if (!system->settings.method) TRY(kdk_system_set_method(system, "adaptive"));
    return kdki_enable_reference_run(system);
}

int kdk_system_is_adaptive(const kdk_system *system)
{
    return system && kdki_method_of(system)->info.adaptive;
}
