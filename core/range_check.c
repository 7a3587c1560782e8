/* In SI units r³ overflows float32 and gravity silently becomes zero. This compares float32's slopes with
 * float64's for the bodies most likely to show that: those with the least and most of any quantity. */
#include "system.h"

#include <fenv.h>
#include <float.h>

enum { MAX_EXTREMES = 128, BLOCK = 256 };
#define OUT_OF_RANGE (FE_OVERFLOW | FE_UNDERFLOW)
#define NUDGE (1 + 0x1p-10)

typedef struct {
    size_t bodies[MAX_EXTREMES];
    size_t count;
} extreme_bodies;

static void add_extreme(extreme_bodies *found, size_t body)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->bodies[i] == body) return;
    if (found->count < MAX_EXTREMES) found->bodies[found->count++] = body;
}

/* Quantity 0 is |x|², 1 is |v|², and the columns follow. */
static void measure(const kdk_system *system, int quantity, size_t first, size_t count,
                    double *restrict sizes)
{
    if (quantity > PART_V) {
        for (size_t i = 0; i < count; i++) sizes[i] = fabs(system->columns[quantity - 2].values[first + i]);
        return;
    }
    memset(sizes, 0, count * sizeof *sizes);
    for (int axis = 0; axis < system->dimension; axis++) {
        const float *row = (const float *)part_row(system, (state_part)quantity, axis) + first;
        for (size_t i = 0; i < count; i++) sizes[i] += (double)row[i] * row[i];
    }
}

static void find_extremes(const kdk_system *system, int quantity, extreme_bodies *found)
{
    double least = INFINITY, most = 0, sizes[BLOCK];
    size_t at_least = 0, at_most = 0;
    for (size_t first = 0; first < system->count; first += BLOCK) {
        const size_t count = smaller(BLOCK, system->count - first);
        measure(system, quantity, first, count, sizes);
        for (size_t i = 0; i < count; i++) {
            const double size = sizes[i];
            if (size >= least && size <= most) continue; /* as nearly all are */
            if (size > 0 && size < least) least = size, at_least = first + i;
            if (size > most && size < INFINITY) most = size, at_most = first + i;
        }
    }
    add_extreme(found, at_least);
    add_extreme(found, at_most);
}

/* Slopes of the extreme bodies: in float32, in float64, and in float64 with the state nudged. */
enum { ROUGH, TRUE_SLOPE, NUDGED, VERSIONS };

static kdk_status evaluate_version(kdk_system *system, const extreme_bodies *found, kdk_field field,
                                   int version, double *slopes)
{
    kdk_system *copy = NULL;
    kdk_status status =
        kdki_select(&copy, system, found->bodies, found->count, version == ROUGH ? KDK_FLOAT32 : KDK_FLOAT64);
    for (int row = 0; !status && version == NUDGED && row < copy->row_count; row++)
        for (size_t i = 0; i < copy->count; i++) ((double *)row_at(copy, row))[i] *= NUDGE;
    /* Vectors have lanes of padding, which would raise exceptions of their own. */
    if (!status) status = kdk_system_set_backend(copy, "scalar");
    if (!status) status = kdki_probe(copy, field, 0, found->count, slopes);
    kdk_system_destroy(copy);
    return status;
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
    for (size_t i = 0; i < found->count && (system->tracked[TRACK_RMIN2] || system->tracked[TRACK_RMAX2]);
         i++) {
        double r2;
        measure(system, PART_X, found->bodies[i], 1, &r2);
        if (isfinite(r2) && r2 > FLT_MAX)
            return FAIL(KDK_ERROR_RANGE,
                        "the radius of body %zu, %g, is too large to track in float32: rescale the units, or "
                        "use the precision float64",
                        found->bodies[i], sqrt(r2));
    }
    return KDK_OK;
}

kdk_status kdk_system_check_range(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (system->precision == KDK_FLOAT64 || system->count == 0) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    kdk_status status = kdki_check_arguments(system);
    if (status) return status;
    extreme_bodies found = {{0}, 0};
    for (int quantity = 0; quantity < 2 + system->column_count; quantity++)
        find_extremes(system, quantity, &found);

    if ((status = check_tracked_radii(system, &found))) return status;
    double *slopes = kdki_array_create(VERSIONS * found.count, system->dimension * sizeof(double));
    if (!slopes) return FAIL_MEMORY();
    status = compare(system, &found, KDK_RATE_FIELD, slopes);
    if (!status && !kdk_system_is_first_order(system))
        status = compare(system, &found, KDK_ACCELERATION_FIELD, slopes);
    kdki_array_destroy(slopes);
    return status;
}
