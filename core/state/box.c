#include "box.h"

bool kdki_has_walls(const kdk_system *system, wall_kind kind)
{
    for (int axis = 0; axis < system->dimension; axis++)
        if (system->settings.limits.walls[axis].kind == kind) return true;
    return false;
}

bool kdki_walls_take_energy(const kdk_system *system)
{
    return kdki_has_walls(system, WALL_REFLECT) && system->settings.restitution < 1;
}

static kdk_status check_walls(const kdk_system *system, wall given)
{
    const double length = in_lanes(system, in_lanes(system, given.high) - in_lanes(system, given.low));
    const bool is_open = isinf(given.low) || isinf(given.high);
    if (!(length > 0) || (isinf(length) && !is_open))
        return FAIL(KDK_ERROR_ARGUMENT,
                    "a box from %g to %g is not possible in %s: its walls must be finite, or inf for an open "
                    "side, with the first below the second",
                    given.low, given.high, kdk_precision_name(system->precision));
    if (given.kind != WALL_PERIODIC || !isinf(given.low) == !isinf(given.high)) return KDK_OK;
    return FAIL(
        KDK_ERROR_ARGUMENT,
        "a periodic box from %g to %g has no wall to come back through: choose the boundary reflect or "
        "absorb",
        given.low, given.high);
}

kdk_status kdk_system_set_walls(kdk_system *system, int axis, double low, double high, const char *boundary)
{
    static const char *const names[] = {"periodic", "reflect", "absorb"};
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    size_t which;
    TRY(kdki_choose("boundary", boundary, names, COUNT_OF(names), &which));
    if (axis < KDK_ALL_AXES || axis >= system->dimension)
        return FAIL(KDK_ERROR_ARGUMENT, "there is no axis %d: the bodies have %d", axis, system->dimension);
    const wall given = {WALL_PERIODIC + which, low, high};
    TRY(check_walls(system, given));
    if (given.kind == WALL_ABSORB) TRY(kdki_need_own_array(system, STOP_TIMES));
    for (int i = 0; i < system->dimension; i++)
        if (axis == KDK_ALL_AXES || i == axis)
            system->settings.limits.walls[i] = isinf(low) && isinf(high) ? (wall){0} : given;
    return revised(system, KDK_OK);
}
