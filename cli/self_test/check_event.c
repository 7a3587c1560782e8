/* Holds a plugin of KDK_EVENT to the bit contract. */
#include "cli/self_test/self_test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BODIES = 100, STEPS = 40 };

struct event_run {
    kdk_system *system;
    size_t count;
    const double *crossings;
};

/* Straight lines from within 2 of the origin. */
static bool run_event(struct event_run *event_run, const kdk_force *event, const char *backend,
                      kdk_precision precision)
{
    const int axes = (int)kdk_force_describe(event)->max_dimension;
    if (!library_ok(kdk_system_create(&event_run->system, BODIES, axes, precision))) return false;
    kdk_system *system = event_run->system;
    for (size_t body = 0; body < BODIES; body++) {
        double state[2 * KDK_MAX_DIMENSION];
        for (int i = 0; i < 2 * axes; i++) state[i] = 2 * sin((double)(body + 1) * (double)(i * i + 1));
        if (!library_ok(kdk_system_set(system, KDK_POSITION, body, 1, state)) ||
            !library_ok(kdk_system_set(system, KDK_VELOCITY, body, 1, state + axes)))
            return false;
    }
    return library_ok(kdk_system_set_backend(system, backend)) &&
           library_ok(kdk_system_set_dt(system, 0.1)) &&
           library_ok(kdk_system_set_section(system, kdk_force_path(event))) &&
           library_ok(kdk_system_step(system, STEPS)) &&
           library_ok(kdk_system_crossings(system, &event_run->count, &event_run->crossings));
}

static void compare(const kdk_force *event, const char *backend, kdk_precision precision)
{
    struct event_run scalar = {0}, other = {0};
    const size_t row_size = (2 + 2 * (size_t)kdk_force_describe(event)->max_dimension) * sizeof(double);
    char title[64];
    snprintf(title, sizeof title, "%s: %s", backend, kdk_precision_name(precision));
    const bool ran =
        run_event(&scalar, event, "scalar", precision) && run_event(&other, event, backend, precision);
    if (ran && !scalar.count && !other.count) {
        remark(title, "note: no body crossed it, so there is nothing to compare");
    } else if (ran) {
        const bool same =
            scalar.count == other.count &&
            memcmp((const char *)scalar.crossings, other.crossings, scalar.count * row_size) == 0;
        verdict(same, title, "%zu crossings %s the scalar backend's bits", other.count,
                same ? "have" : "lack");
    }
    kdk_system_destroy(scalar.system);
    kdk_system_destroy(other.system);
}

void check_event(const kdk_force *event)
{
    const kdk_parameter *parameter;
    for (size_t i = 0; (parameter = kdk_force_parameter(event, i)); i++) {
        if (!isnan(parameter->default_value)) continue;
        remark("backends", "note: they are not compared, since %s has no default", parameter->name);
        return;
    }
    for (size_t i = 1; kdk_backend_name(i); i++)
        for (int wide = 0; wide < 2; wide++)
            compare(event, kdk_backend_name(i), wide ? KDK_FLOAT64 : KDK_FLOAT32);
}
