/* The properties that `kickdrift verify` measures. */
#include "cli/self_test/properties.h"
#include "cli/terminal/report.h"
#include "export.h"

static kdk_status failure;

bool library_ok(kdk_status status)
{
    if (status) failure = status;
    return !status;
}

/* C cannot wait for a GPU. So a property is measured again and again, with the paths that the GPU has taken
 * so far, and each time it asks for the next. */
static struct replay {
    const double *paths;
    int length;
    kdk_system *wanted;
    int steps;
} replay;

static bool replay_path(kdk_system *system, int steps, float *x, float *v)
{
    const int length = (steps + 1) * (int)kdk_system_count(system) * kdk_system_dimension(system);
    if (replay.length < 2 * length) {
        if (!replay.wanted && library_ok(kdk_system_copy(&replay.wanted, system))) replay.steps = steps;
        return false;
    }
    for (int i = 0; i < 2 * length; i++) (i < length ? x : v)[i % length] = (float)*replay.paths++;
    replay.length -= 2 * length;
    return true;
}

/* Measures one and gives the result, or nothing past the last. Without `paths`, the CPU takes the steps. */
EXPORT(give_property)
kdk_status give_property(size_t index, const char *first_order, const char *second_order, double omega,
                         double dt, const double *paths, int length)
{
    const property *property = property_at(index);
    if (!property) return KDK_OK;
    failure = KDK_OK;
    replay = (struct replay){paths, length};
    const measurement found = property->measure(
        &(conditions){"auto", first_order, second_order, omega, dt, paths ? replay_path : NULL});
    give_number((uintptr_t)replay.wanted);
    give_number(replay.steps);
    give_text(property->name);
    give_text(property->figure);
    give_text(property->bound);
    give_number(found.holds);
    for (int i = 0; i < found.count; i++) give_number(found.figures[i]);
    return replay.wanted ? KDK_OK : failure;
}
