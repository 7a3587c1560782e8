/* Reads a interpolant, in the lanes of one variant. */
#pragma once

#include "core/base/lane_source.h"
#include "core/tile/interpolant.h"

typedef struct {
    kdk_real value, low;
    kdk_real slope; /* per whole step */
} interpolated;

KDK_INLINE interpolated interpolate_at(const interpolant *path, int variable, size_t i, kdk_real fraction)
{
    void *const *terms = path->terms + variable * INTERPOLANT_TERMS;
    const kdk_real s = 2 * fraction - 1;
    kdk_real p = kdk_load(terms[INTERPOLANT_TERMS - 1], i), derivative = p;
#pragma GCC unroll 8
    for (int k = INTERPOLANT_TERMS - 2; k >= 0; k--) {
        p = kdk_fma(p, s, kdk_load(terms[k], i));
        if (k) derivative = kdk_fma(derivative, s, p);
    }
    interpolated point = {kdk_load(path->start[variable], i), kdk_splat(0),
                          kdk_fma(2 * fraction, derivative, p)};
    if (path->compensated) point.low = kdk_load(path->start[2 * path->dimension + variable], i);
    add_compensated(&point.value, &point.low, fraction * p);
    return point;
}
