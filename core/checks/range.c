/* In SI units r³ overflows float32 and gravity silently becomes zero. This compares float32's slopes with
 * float64's for the extreme bodies. */
#include "core/checks/rounding.h"
#include "core/query/probe.h"
#include "core/state/bodies.h"
#include "core/state/forces.h"
#include "core/state/select.h"

#include <fenv.h>
#include <float.h>

#define OUT_OF_RANGE (FE_OVERFLOW | FE_UNDERFLOW)
#define NUDGE (1 + 0x1p-10)

/* Slopes of the extreme bodies: in float32, in float64, and in float64 with the state nudged. */
enum { ROUGH, TRUE_SLOPE, NUDGED, VERSIONS };

static kdk_status evaluate_version(kdk_system *system, const extreme_bodies *found, kdk_field field,
                                   int version, double *slopes)
{
    TEMPORARY kdk_system *copy = NULL;
    TRY(kdki_select(&copy, system, found->bodies, found->count,
                    version == ROUGH ? KDK_FLOAT32 : KDK_FLOAT64));
    for (int row = 0; version == NUDGED && row < state_rows(copy); row++)
        for (size_t i = 0; i < copy->count; i++) ((double *)row_at(copy, row))[i] *= NUDGE;
    /* Vectors have lanes of padding, which would raise exceptions of their own. */
    copy->settings.backend = kdki_backend_at(0);
    return kdki_probe(copy, field, 0, found->count, slopes);
}

static double distance(const double *a, const double *b, int axes)
{
    double largest = 0;
    for (int axis = 0; axis < axes; axis++) {
        double gap = fabs(a[axis] - (b ? b[axis] : 0));
        if (isnan(gap) || gap > largest) largest = gap;
    }
    return largest;
}

/* If nothing in float32 left its range, any difference is the rounding of terms that cancel. */
static kdk_status compare(kdk_system *system, const extreme_bodies *found, kdk_field field, double *slopes)
{
    const int axes = system->dimension;
    const size_t size = found->count * (size_t)axes;
    feclearexcept(OUT_OF_RANGE);
    for (int version = 0; version < VERSIONS; version++) {
        kdk_status status = evaluate_version(system, found, field, version, slopes + version * size);
        if (status || !fetestexcept(OUT_OF_RANGE)) return status;
    }
    for (size_t i = 0; i < found->count; i++) {
        const double *rough = slopes + i * axes, *exact = rough + TRUE_SLOPE * size,
                     *nudged = rough + NUDGED * size;
        /* Where terms cancel, float32 is off by a little of each; the nudge shows how large they are. */
        double allowed = 0.01 * distance(exact, NULL, axes) + distance(exact, nudged, axes) +
                         FLT_MIN / fmax(1, fabs(clock_of(system, found->bodies[i]).dt));
        if (!isfinite(allowed) || distance(rough, exact, axes) <= allowed) continue;
        return FAIL(
            KDK_ERROR_RANGE,
            "these units overflow or underflow float32: the %s of body %zu comes out as %g, where float64 "
            "gives %g; rescale the units so that values are nearer 1, or use the precision float64",
            field == KDK_RATE_FIELD ? "rate of change" : "acceleration", found->bodies[i],
            distance(rough, NULL, axes), distance(exact, NULL, axes));
    }
    return KDK_OK;
}

static kdk_status check_tracked_radii(const kdk_system *system, const extreme_bodies *found)
{
    bool squared = false;
    for (int i = 0; i < system->arrays.count; i++)
        squared |= system->arrays.at[i].data && system->arrays.at[i].spec->traits & SQUARES_RADII;
    for (size_t i = 0; squared && i < found->count; i++) {
        const double radius = kdki_length(system, PART_X, found->bodies[i]);
        if (isfinite(radius) && radius * radius > FLT_MAX)
            return FAIL(KDK_ERROR_RANGE,
                        "the radius of body %zu, %g, is too large to track in float32: rescale the units, or "
                        "use the precision float64",
                        found->bodies[i], radius);
    }
    return KDK_OK;
}

kdk_status kdk_system_check_range(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (system->precision == KDK_FLOAT64 || system->count == 0) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(kdki_check_arguments(system));
    const extreme_bodies found = kdki_find_extreme_bodies(system);
    TRY(check_tracked_radii(system, &found));
    SCRATCH double *slopes = kdki_array_create(VERSIONS * found.count, system->dimension * sizeof(double));
    if (!slopes) return FAIL_MEMORY();
    TRY(compare(system, &found, KDK_RATE_FIELD, slopes));
    if (!kdk_system_is_first_order(system)) TRY(compare(system, &found, KDK_ACCELERATION_FIELD, slopes));
    return kdki_check_rounding(system, &found);
}
