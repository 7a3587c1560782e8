/* How a system is to be stepped. Whether the choices fit together is left to compatibility.c. */
#include "system.h"

enum { DEFAULT_HALVINGS = 12, MAX_HALVINGS = 30 };
#define COMPENSATED_FLOOR 1e-5
#define FLOAT64_FLOOR 1e-13

static kdk_status changed(kdk_system *system, kdk_status status)
{
    if (!status) kdki_discard_plan(system);
    return status;
}

kdk_status kdk_system_set_method(kdk_system *system, const char *name)
{
    if (!system || !name) return FAIL_NULL("system and name");
    return changed(system, kdki_find_method(name, &system->settings.method));
}

kdk_status kdk_system_set_backend(kdk_system *system, const char *name)
{
    if (!system) return FAIL_NULL("system");
    return changed(system, kdki_find_backend(name, &system->settings.backend));
}

kdk_status kdk_system_set_threads(kdk_system *system, int threads)
{
    if (!system) return FAIL_NULL("system");
    if (threads < 0 || threads > KDK_MAX_THREADS)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the number of threads is %d; it must be 1 to %d, or 0 for one per CPU", threads,
                    KDK_MAX_THREADS);
    system->settings.threads = threads;
    return changed(system, KDK_OK);
}

kdk_status kdk_system_track(kdk_system *system, const char *quantity)
{
    static const char *const names[] = {[TRACK_RMIN2] = "rmin",
                                        [TRACK_RMAX2] = "rmax",
                                        [TRACK_ZMAX] = "zmax",
                                        [TRACK_ENERGY_DRIFT] = "energy"};
    if (!system) return FAIL_NULL("system");
    size_t which;
    kdk_status status = kdki_choose("quantity to track", quantity, names, COUNT_OF(names), &which);
    if (status) return status;
    if (which == TRACK_ZMAX && system->dimension < 3)
        return FAIL(KDK_ERROR_CONFLICT, "zmax cannot be tracked: the bodies have no z axis");

    bool needs_start = which == TRACK_ENERGY_DRIFT && !system->tracked[TRACK_ENERGY_START];
    void *values = kdki_array_create(system->count, system->width);
    if (!values || (needs_start && !(system->tracked[TRACK_ENERGY_START] =
                                         kdki_array_create(system->count, system->width)))) {
        kdki_array_destroy(values);
        return FAIL_MEMORY();
    }
    for (size_t i = 0; i < system->count; i++) put_value(values, i, system->width, -1);
    kdki_array_destroy(system->tracked[which]);
    system->tracked[which] = values;
    return changed(system, KDK_OK);
}

/* A value as the lanes will hold it. */
static double in_lanes(const kdk_system *system, double value)
{
    return system->width == sizeof(float) ? (float)value : value;
}

static kdk_status set_radii(kdk_system *system, double radius, bool beyond)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    if (!(radius > 0) || !isfinite(radius))
        return FAIL(KDK_ERROR_ARGUMENT, "a stopping radius must be positive and finite, not %g", radius);
    double square = in_lanes(system, radius * radius);
    if (square == 0 || !isfinite(square))
        return FAIL(KDK_ERROR_RANGE,
                    "the square of the stopping radius %g is outside the range of %s: rescale the units",
                    radius, kdk_precision_name(system->precision));
    double inner = beyond ? system->settings.inner_radius : radius,
           outer = beyond ? radius : system->settings.outer_radius;
    if (inner >= outer)
        return FAIL(KDK_ERROR_CONFLICT, "stopping within %g and beyond %g leaves a body nowhere to move",
                    inner, outer);
    kdk_status status = kdki_need_extra(system, STOP_TIME);
    if (status) return status;
    system->settings.inner_radius = inner;
    system->settings.outer_radius = outer;
    return changed(system, KDK_OK);
}

kdk_status kdk_system_stop_beyond(kdk_system *system, double radius)
{
    return set_radii(system, radius, true);
}

kdk_status kdk_system_stop_within(kdk_system *system, double radius)
{
    return set_radii(system, radius, false);
}

kdk_status kdk_system_set_walls(kdk_system *system, int axis, double low, double high, const char *boundary)
{
    static const char *const names[] = {"periodic", "reflect"};
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    size_t which;
    kdk_status status = kdki_choose("boundary", boundary, names, COUNT_OF(names), &which);
    if (status) return status;
    if (axis < KDK_ALL_AXES || axis >= system->dimension)
        return FAIL(KDK_ERROR_ARGUMENT, "there is no axis %d: the bodies have %d", axis, system->dimension);
    double length = in_lanes(system, in_lanes(system, high) - in_lanes(system, low));
    if (!(length > 0) || !isfinite(length))
        return FAIL(KDK_ERROR_ARGUMENT,
                    "a box from %g to %g is not possible in %s: its walls must be finite, with the first "
                    "below the second",
                    low, high, kdk_precision_name(system->precision));
    for (int i = 0; i < system->dimension; i++)
        if (axis == KDK_ALL_AXES || i == axis)
            system->settings.walls[i] = (wall){which ? WALL_REFLECT : WALL_PERIODIC, low, high};
    return changed(system, KDK_OK);
}

static kdk_status check_tolerance(const kdk_system *system, double tolerance)
{
    if (!(tolerance > 0 && tolerance < 1))
        return FAIL(KDK_ERROR_ARGUMENT, "a tolerance is a relative error between 0 and 1, not %g", tolerance);
    if (system->precision == KDK_FLOAT32)
        return FAIL(KDK_ERROR_CONFLICT, "a tolerance cannot be trusted in plain float32, where rounding "
                                        "hides the error: use the precision compensated or float64");
    if (system->precision == KDK_COMPENSATED && tolerance < COMPENSATED_FLOOR)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance of %g is below the rounding floor of compensated precision, %g: use the "
                    "precision float64",
                    tolerance, COMPENSATED_FLOOR);
    if (tolerance < FLOAT64_FLOOR)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a tolerance of %g is below the rounding floor of float64: ask for %g or more", tolerance,
                    FLOAT64_FLOOR);
    return KDK_OK;
}

kdk_status kdk_system_set_tolerance(kdk_system *system, double tolerance, int halvings)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    if (halvings && (halvings < 2 || halvings > MAX_HALVINGS))
        return FAIL(KDK_ERROR_ARGUMENT, "the limit of halvings is %d; it must be 2 to %d", halvings,
                    MAX_HALVINGS);
    if (tolerance != 0) {
        kdk_status status = check_tolerance(system, tolerance);
        if (!status) status = kdki_need_extra(system, TAKEN_DT);
        if (!status) status = kdki_need_extra(system, ERROR_ESTIMATE);
        if (status) return status;
    }
    system->settings.tolerance = tolerance;
    system->settings.halvings = halvings ? halvings : DEFAULT_HALVINGS;
    return changed(system, KDK_OK);
}

void kdk_system_observe(kdk_system *system, kdk_observer *observer, void *context)
{
    if (!system) return;
    system->observer = observer;
    system->observer_context = context;
}

void kdk_system_cancel(kdk_system *system)
{
    if (system) atomic_store(&system->cancelled, true);
}
