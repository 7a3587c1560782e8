#include "strides.h"

#include "core/base/memory.h"

#include <math.h>
#include <string.h>

/* No two stages are a third of a step apart, so a step of two such strides has one in any two cells. */
#define FEWEST_CELLS 3
/* A feature is this much rougher than the table on either side of it. */
#define STANDS_OUT 16

/* Makes the points' strides from the cells'. */
static void spread_strides(const kdk_axis *axis, double *at)
{
    for (size_t cell = 0; cell + 1 < axis->points; cell++, at += 2)
        at[2] = fmin(at[1], at[0] + STRIDE_SLOPE / axis->cells[cell].per_width);
    for (size_t cell = axis->points - 1; cell--; at -= 2)
        at[-2] = fmin(at[-2], fmin(at[-1], at[0] + STRIDE_SLOPE / axis->cells[cell].per_width));
}

/* 1 over each value's range, or 0 if that is no more than the rounding of any value. */
static void find_scales(const kdk_lookup *lookup, size_t size, double *scales)
{
    double least[KDK_MAX_TABLE_VALUES] = {0}, most[KDK_MAX_TABLE_VALUES] = {0}, largest = 0;
    for (size_t i = 0; i < size; i += lookup->stride)
        for (size_t k = 0; k < lookup->stride; k++) {
            const double value = lookup->values[i + k];
            if (i == 0 || value < least[k]) least[k] = value;
            if (i == 0 || value > most[k]) most[k] = value;
            if (fabs(value) > largest) largest = fabs(value);
        }
    for (size_t k = 0; k < lookup->stride; k++)
        scales[k] =
            most[k] - least[k] > 1e-12 * fmax(fabs(most[k]), 1e-3 * largest) ? 1 / (most[k] - least[k]) : 0;
}

/* The largest fourth difference of any value over five points from `first` on, anywhere on the other axes, as
 * a part of that value's range. `inner` numbers lie between two of those points. */
static double roughness(const kdk_lookup *lookup, const double *scales, size_t size, size_t inner,
                        size_t points, const double *x, size_t first)
{
    double weights[5], worst = 0;
    for (size_t j = 0; j < 5; j++) {
        weights[j] = 24;
        for (size_t m = 0; m < 5; m++)
            if (m != j) weights[j] *= 0.25 * (x[first + 4] - x[first]) / (x[first + j] - x[first + m]);
    }
    for (size_t line = first * inner; line < size; line += points * inner)
        for (size_t i = line; i < line + inner; i += lookup->stride)
            for (size_t k = 0; k < lookup->value_count; k++) {
                double sum = 0;
                for (size_t j = 0; j < 5; j++) sum += weights[j] * lookup->values[i + j * inner + k];
                /* Rounding is a floor, from which none of it stands out. */
                sum = (fabs(sum) + 1e-15 * fabs(weights[2] * lookup->values[i + 2 * inner + k])) * scales[k];
                if (sum > worst) worst = sum;
            }
    return worst;
}

/* A low feature shows by standing out. This gives the cells from it to where the table is smooth on both
 * sides, or `most` if that is less. */
static double cells_of_feature(const double *rough, size_t count, size_t at, double most)
{
    for (size_t away = 4; rough[at] > 0 && (double)away < most && away < count; away *= 2) {
        double around = at < away || at + away >= count ? INFINITY : 0;
        for (size_t far = away; far <= away + 2; far++)
            around = fmax(around, fmax(rough[at - smaller(far, at)], rough[smaller(at + far, count - 1)]));
        if (rough[at] > STANDS_OUT * around) return (double)away;
    }
    return most;
}

/* A stride is the way over which a cubic could miss a value by its range, so a smooth table bounds no step.
 */
bool kdki_find_strides(double **found, const kdk_lookup *lookup, const lattice *lattice)
{
    double scales[KDK_MAX_TABLE_VALUES] = {0};
    size_t size = lookup->stride;
    for (uint32_t i = 0; i < lookup->axis_count; i++) size *= lookup->axes[i].points;
    find_scales(lookup, size, scales);
    for (size_t i = 0, inner = size; i < lookup->axis_count; i++) {
        const size_t points = lookup->axes[i].points;
        const double *x = lattice->coordinates[i];
        double *strides = found[i] = kdki_array_create(2 * points, sizeof *strides);
        double *rough = strides ? kdki_array_create(points, sizeof *rough) : NULL;
        if (!rough) return false;
        inner /= points;
        for (size_t k = 0; k < 2 * points; k++) strides[k] = k % 2 ? x[points - 1] - x[0] : INFINITY;
        for (size_t first = 0; first + 4 < points; first++)
            rough[first] = roughness(lookup, scales, size, inner, points, x, first);
        for (size_t first = 0; first + 4 < points; first++) {
            const double cells = cells_of_feature(rough, points - 4, first, 1 / sqrt(sqrt(rough[first])));
            /* Where it is rough, a narrow cell is not as safe as the wide ones beside it. */
            const double smooth = cells > FEWEST_CELLS ? cells * 0.25 * (x[first + 4] - x[first]) : 0;
            for (size_t cell = first; cell < first + 4; cell++)
                strides[2 * cell + 1] =
                    fmin(strides[2 * cell + 1], fmax(smooth, FEWEST_CELLS * (x[cell + 1] - x[cell])));
        }
        kdki_array_destroy(rough);
        spread_strides(&lookup->axes[i], strides);
    }
    return true;
}
