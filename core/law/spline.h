/* Cubic splines with not-a-knot ends, as sums of B-splines: de Boor 1978, A Practical Guide to Splines.
 * Through two or three points the spline is a line or a parabola. */
#pragma once

#include <kickdrift/lookup.h>
#include <stdbool.h>

/* Fills a zeroed axis from rising coordinates. False without memory; free it in any case. */
bool kdki_make_axis(kdk_axis *axis, const double *x, size_t count);
void kdki_free_axis(kdk_axis *axis);

/* Of values[outer][count][inner] at x, fills the zeroed coefficients[outer][count + 2][inner]. False without
 * memory. */
bool kdki_fit_spline(double *coefficients, const double *values, const double *x, size_t outer, size_t count,
                     size_t inner);
