/* Cubic splines with not-a-knot ends, as sums of B-splines: de Boor 1978, A Practical Guide to Splines.
 * Through two or three points the spline is a line or a parabola. */
#ifndef KICKDRIFT_LAW_SPLINE_H
#define KICKDRIFT_LAW_SPLINE_H

#include <kickdrift/lookup.h>
#include <stdbool.h>

/* Fills a zeroed axis from rising coordinates. False without memory; free it in any case. */
bool kdki_make_axis(kdk_axis *axis, const double *x, size_t count);
void kdki_free_axis(kdk_axis *axis);

/* Of values[outer][count][inner] at x, fills the zeroed coefficients[outer][count + 2][inner]. False without
 * memory. */
bool kdki_fit_spline(double *coefficients, const double *values, const double *x, size_t outer, size_t count,
                     size_t inner);

/* Up to four values of a table of one axis, and their slopes. Beyond its ends, the last cubics go on. */
KDK_LOOKUP_INLINE void spline_at(const kdk_lookup *lookup, double x, kdk_quad *value_and_slope)
{
    const kdk_axis *axis = &lookup->axes[0];
    const size_t cell = kdk_cell_of(axis, kdk_on_axis(axis, x));
    const kdk_weights weights = kdk_weights_at(&axis->cells[cell], x);
    kdk_sum_line(lookup->spline + cell * lookup->stride, &lookup->stride, &weights, value_and_slope);
}

#endif
