/* For the sources that are compiled once for each backend and width: each *variant*. */
#ifndef KICKDRIFT_BASE_LANE_SOURCE_H
#define KICKDRIFT_BASE_LANE_SOURCE_H

#include <kickdrift/operands.h>
#include <stdbool.h>

/* This variant's own symbol of that name. */
#define VARIANT(name) KDK_VARIANT(name, KDK_BACKEND, KDK_WIDTH)

/* The build sets this to 1 for one variant, which also compiles what a file may define only once. */
#ifndef IS_FIRST_VARIANT
#define IS_FIRST_VARIANT 1
#endif

#define FOR_LANES(i, count) for (size_t i = 0; i < (count); i += KDK_LANES)

/* Kahan's sum: low keeps what the addition rounded away. */
KDK_INLINE void add_compensated(kdk_real *sum, kdk_real *low, kdk_real increment)
{
    kdk_real owed = increment + *low, next = *sum + owed;
    *low = owed - (next - *sum);
    *sum = next;
}

KDK_INLINE kdk_real dot_rows(void *const *a, void *const *b, int dimension, size_t i)
{
    kdk_real sum = kdk_load(a[0], i) * kdk_load(b[0], i);
    if (dimension == 3) /* spelled out, since a loop costs as much again */
        return (sum + kdk_load(a[1], i) * kdk_load(b[1], i)) + kdk_load(a[2], i) * kdk_load(b[2], i);
    for (int axis = 1; axis < dimension; axis++) sum += kdk_load(a[axis], i) * kdk_load(b[axis], i);
    return sum;
}

KDK_INLINE kdk_real canonical_lanes(kdk_real x)
{
    return kdk_select(kdk_is_nan(x), kdk_splat(__builtin_nanf("")), x);
}

#endif
