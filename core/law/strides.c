#include "strides.h"

#include "core/base/memory.h"

#include <math.h>
#include <string.h>

/* No two stages are a third of a step apart, so a step over this many cells has one in each. */
#define FEWEST_CELLS 3

void kdki_spread_strides(const kdk_axis *axis, double *at)
{
    for (size_t cell = 0; cell + 1 < axis->points; cell++, at += 2)
        at[2] = fmin(at[1], at[0] + 1 / axis->cells[cell].per_width);
    for (size_t cell = axis->points - 1; cell--; at -= 2)
        at[-2] = fmin(at[-2], fmin(at[-1], at[0] + 1 / axis->cells[cell].per_width));
}

/* 1 over each value's range, or 0 if that is no more than rounding. */
static void find_scales(const kdk_lookup *lookup, size_t size, double *scales)
{
    double least[KDK_MAX_TABLE_VALUES], most[KDK_MAX_TABLE_VALUES];
    for (size_t i = 0; i < size; i += lookup->stride)
        for (size_t k = 0; k < lookup->stride; k++) {
            const double value = lookup->values[i + k];
            if (i == 0 || value < least[k]) least[k] = value;
            if (i == 0 || value > most[k]) most[k] = value;
        }
    for (size_t k = 0; k < lookup->stride; k++)
        scales[k] = most[k] - least[k] > 1e-12 * fabs(most[k]) ? 1 / (most[k] - least[k]) : 0;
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
                if (fabs(sum) * scales[k] > worst) worst = fabs(sum) * scales[k];
            }
    return worst;
}

static axis_kind kind_of(form_name axis)
{
    static const char names[] = "xyzRrt";
    const char *found = axis.length == 1 ? strchr(names, *axis.text) : NULL;
    return found ? (axis_kind)(found - names) : OTHER_AXIS;
}

/* A stride is the way over which a cubic could miss a value by its range, so a smooth table bounds no step.
 */
bool kdki_find_strides(table *table, const table_form *form, const lattice *lattice)
{
    const kdk_lookup *lookup = &table->lookup;
    double scales[KDK_MAX_TABLE_VALUES] = {0};
    size_t size = lookup->stride;
    for (uint32_t i = 0; i < lookup->axis_count; i++) size *= lookup->axes[i].points;
    find_scales(lookup, size, scales);
    for (size_t i = 0, inner = size; i < lookup->axis_count; i++) {
        const size_t points = lookup->axes[i].points;
        const double *x = lattice->coordinates[i];
        double *strides = table->strides[i] = kdki_array_create(2 * points, sizeof *strides);
        if (!strides) return false;
        table->axis_kinds[i] = kind_of(form->axes[i]);
        inner /= points;
        for (size_t k = 0; k < 2 * points; k++) strides[k] = k % 2 ? x[points - 1] - x[0] : INFINITY;
        for (size_t first = 0; first + 4 < points; first++) {
            const double rough = roughness(lookup, scales, size, inner, points, x, first);
            const double smooth = 0.25 * (x[first + 4] - x[first]) / sqrt(sqrt(rough));
            for (size_t cell = first; cell < first + 4; cell++)
                strides[2 * cell + 1] =
                    fmin(strides[2 * cell + 1], fmax(smooth, FEWEST_CELLS * (x[cell + 1] - x[cell])));
        }
        kdki_spread_strides(&lookup->axes[i], strides);
    }
    return true;
}
