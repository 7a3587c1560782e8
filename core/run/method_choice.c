#include "method_choice.h"

#include "core/state/restart_point.h"
#include "core/state/timing.h"
#include "core/steppers/controller.h"
#include "core/steppers/mapping.h"

static double show_dt(const kdk_system *system, size_t body, double stored)
{
    return isnan(stored) ? clock_of(system, body).dt : stored;
}

const array_spec kdki_taken_dt = {
    "taken_dt", sizeof(double), SAVED | RESET_BY_DT, NAN, 10, {"dt", KDK_OUTPUT_TIME, "T"}, .show = show_dt};
const array_spec kdki_halving_error = {
    "halving_error", sizeof(double), SAVED, NAN, 11, .output = {"error", KDK_OUTPUT_LANE, "1"}};

static kdk_status use_arrays(kdk_system *system, const settings *chosen)
{
    revise(system);
    /* Idle, the last estimates can still be read. */
    TRY(kdki_use_array(&system->arrays, &kdki_taken_dt, 1, chosen->halves));
    TRY(kdki_use_array(&system->arrays, &kdki_halving_error, 1, chosen->halves));
    TRY(kdki_use_control(system, chosen->adapts));
    TRY(kdki_use_mapping(system, chosen->method && family_of(chosen->method) == WISDOM_HOLMAN));
    return kdki_use_restart_points(system, chosen->adapts);
}

kdk_status kdki_choose_method(kdk_system *system, const method *method, bool adapts, double tolerance)
{
    settings chosen = system->settings;
    chosen.method = method;
    chosen.tolerance = tolerance;
    chosen.adapts = adapts;
    chosen.halves = tolerance > 0 && !chosen.adapts;
    kdk_status status = use_arrays(system, &chosen);
    if (status) {
        use_arrays(system, &system->settings); /* which it has, so this cannot fail */
        return status;
    }
    system->settings = chosen;
    if (chosen.halves || chosen.adapts) kdki_restart_clocks(system);
    return KDK_OK;
}

kdk_status kdki_settle_method(kdk_system *system)
{
    const bool adapts = kdki_method_of(system)->info.adaptive;
    if (adapts && system->precision == KDK_FLOAT32)
        return FAIL(
            KDK_ERROR_CONFLICT,
            "adaptive steps cannot run in plain float32, where rounding piles up unseen by their error "
            "estimate: use the precision compensated or float64, or give a dt and no adaptive method");
    return adapts == system->settings.adapts
               ? KDK_OK
               : kdki_choose_method(system, NULL, adapts, system->settings.tolerance);
}
