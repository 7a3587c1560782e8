/* In SI units r³ overflows float32 and gravity silently becomes zero. This compares float32's slopes with
 * float64's. */
#include "core/query/probe.h"
#include "core/run/batch.h"
#include "core/state/bodies.h"
#include "core/state/select.h"

#include <fenv.h>
#include <float.h>

#define OUT_OF_RANGE (FE_OVERFLOW | FE_UNDERFLOW)
#define NUDGE (1 + 0x1p-10)

static double distance(const double *a, const double *b, int axes)
{
    double largest = 0;
    for (int axis = 0; axis < axes; axis++) {
        double gap = fabs(a[axis] - (b ? b[axis] : 0));
        if (isnan(gap) || gap > largest) largest = gap;
    }
    return largest;
}

static kdk_status compare(const batch *some, state_part part)
{
    kdk_system *narrow = some->copy;
    const kdk_field field = part == PART_X ? KDK_RATE_FIELD : KDK_ACCELERATION_FIELD;
    const size_t count = narrow->count, axes = (size_t)narrow->dimension;
    feclearexcept(OUT_OF_RANGE);
    TRY(kdki_probe(narrow, field, 0, count, some->slopes[part]));
    /* Any difference is then the rounding of terms that cancel. */
    if (!fetestexcept(OUT_OF_RANGE)) return KDK_OK;

    TEMPORARY kdk_system *wide = NULL;
    SCRATCH double *slopes = kdki_array_create(2 * count, axes * sizeof *slopes);
    TRY(slopes ? kdki_select(&wide, narrow, NULL, count, KDK_FLOAT64) : FAIL_MEMORY());
    TRY(kdki_probe(wide, field, 0, count, slopes));
    for (int row = 0; row < state_rows(wide); row++)
        for (size_t i = 0; i < count; i++) ((double *)row_at(wide, row))[i] *= NUDGE;
    TRY(kdki_probe(wide, field, 0, count, slopes + count * axes));
    for (size_t i = 0; i < count; i++) {
        const double *rough = some->slopes[part] + i * axes, *exact = slopes + i * axes;
        const double size = distance(exact, NULL, narrow->dimension);
        /* Where terms cancel, float32 is off by a little of each; the nudge shows how large they are. */
        const double allowed = 0.01 * size + distance(exact, exact + count * axes, narrow->dimension) +
                               FLT_MIN / fmax(1, fabs(clock_of(narrow, i).dt));
        if (!isfinite(allowed) || distance(rough, exact, narrow->dimension) <= allowed) continue;
        if (!some->doubts)
            return FAIL(
                KDK_ERROR_RANGE,
                "these units overflow or underflow float32: the %s of body %zu comes out as %g, where "
                "float64 gives %g; rescale the units so that values are nearer 1, or use the precision "
                "float64",
                part == PART_X ? "rate of change" : "acceleration", some->bodies[i],
                distance(rough, NULL, narrow->dimension), size);
        some->doubts[i] = true;
    }
    return KDK_OK;
}

static kdk_status check_tracked_radii(const batch *some)
{
    const kdk_system *system = some->copy;
    bool squared = false;
    for (int i = 0; i < system->arrays.count; i++)
        squared |= (system->arrays.at[i].spec->traits & SQUARES_RADII) != 0;
    for (size_t i = 0; squared && i < system->count; i++) {
        const double radius = kdki_length(system, PART_X, i);
        if (!isfinite(radius) || radius * radius <= FLT_MAX) continue;
        if (!some->doubts)
            return FAIL(KDK_ERROR_RANGE,
                        "the radius of body %zu, %g, is too large to track in float32: rescale the units, or "
                        "use the precision float64",
                        some->bodies[i], radius);
        some->doubts[i] = true;
    }
    return KDK_OK;
}

kdk_status kdki_check_range(const batch *some)
{
    const kdk_system *system = some->copy;
    TRY(check_tracked_radii(some));
    if (kdk_system_is_first_order(system)) return compare(some, PART_X);
    if (kdki_term_of_kind(&system->terms, KDK_LAW_KINETIC)) {
        TRY(compare(some, PART_X));
    } else {
        for (int axis = 0, axes = system->dimension; axis < axes; axis++) {
            const float *v = part_row(system, PART_V, axis);
            for (size_t i = 0; i < system->count; i++) some->slopes[PART_X][i * axes + axis] = v[i];
        }
    }
    return compare(some, PART_V);
}
