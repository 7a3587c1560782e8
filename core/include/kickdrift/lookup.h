/* A table as the host prepares it for kernels, and the arithmetic of one lookup in it. Part of the plugin
 * ABI.
 *
 * Tables are doubles in every precision, since a gradient is a difference of neighbours. Each body reads its
 * own cell, so the vectors here run along the table, four numbers at a time, and not across bodies. */
#ifndef KICKDRIFT_LOOKUP_H
#define KICKDRIFT_LOOKUP_H

#include "plugin.h"

#define KDK_LOOKUP_INLINE static inline __attribute__((always_inline, unused))

typedef double kdk_stored_quad __attribute__((vector_size(32), aligned(8)));

/* The interval between two neighbouring coordinates. */
typedef struct kdk_cell {
    double start, end; /* the last cell's end is infinite */
    double per_width, unused;
    kdk_stored_quad basis[4]; /* its four cubic B-splines, by power of the fraction of the cell */
} kdk_cell;

typedef struct kdk_axis {
    size_t points;
    double low, high;
    double hole;      /* of a mirrored axis whose points stop short of 0: the first one; or else 0 */
    double per_width; /* 0 unless the coordinates are evenly spaced */
    /* For each value of kdk_bucket, the first cell that reaches it. */
    const uint32_t *guide;
    double pivot, offset;
    uint64_t shift;
    const kdk_cell *cells;
} kdk_axis;

struct kdk_lookup {
    uint32_t axis_count, value_count;
    size_t stride; /* the room of one point's values: 1, or a multiple of 4 */
    kdk_axis axes[KDK_MAX_TABLE_AXES];
    /* The last axis runs fastest. The spline has two more points on each axis, and both end in 8 to spare. */
    const double *values, *spline;
};

/* Rises with x, as the logarithm of its distance from the finest cell does: so it suits any stretched axis.
 */
KDK_LOOKUP_INLINE int64_t kdk_bucket(const kdk_axis *axis, double x)
{
    const double distance = x - axis->pivot;
    const union {
        double number;
        int64_t bits;
    } here = {__builtin_fabs(distance) + axis->offset}, pivot = {axis->offset}, sign = {distance};
    const int64_t count = (here.bits - pivot.bits) >> axis->shift, negative = sign.bits >> 63;
    return (count ^ negative) - negative;
}

#ifndef KDK_TRACES /* in a graph a lookup is one operation */

/* One body's numbers: a double, four of them, an index, and a place in a table. */
#ifdef KDK_RECORDS
#include "gpu_lookup.h"
#else
typedef double kdk_number;
typedef kdk_stored_quad kdk_quad;
typedef size_t kdk_index;
typedef const double *kdk_place;
typedef const kdk_cell *kdk_cell_place;
#define KDK_NUMBER(value) ((double)(value))
#define KDK_INDEX(value) ((size_t)(value))
#define KDK_PICK(condition, a, b) ((condition) ? (a) : (b))

/* x must be on the axis. */
KDK_LOOKUP_INLINE size_t kdk_cell_of(const kdk_axis *axis, double x)
{
    size_t cell = axis->guide[kdk_bucket(axis, x)];
    cell += x >= axis->cells[cell].end; /* nearly always enough, and no branch */
    while (__builtin_expect(x >= axis->cells[cell].end, 0)) cell++;
    return cell;
}

KDK_LOOKUP_INLINE kdk_cell_place kdk_cell_at(const kdk_axis *axis, size_t cell)
{
    return &axis->cells[cell];
}

KDK_LOOKUP_INLINE kdk_quad kdk_quad_at(kdk_place numbers)
{
    return *(const kdk_quad *)numbers;
}
#endif

/* The nearest coordinate on the axis; for NaN, the lowest. */
KDK_LOOKUP_INLINE kdk_number kdk_on_axis(const kdk_axis *axis, kdk_number x)
{
    x = KDK_PICK(x > axis->low, x, axis->low);
    return KDK_PICK(x < axis->high, x, axis->high);
}

/* What four neighbouring coefficients of the spline count for in its value and in its slope. */
typedef struct {
    kdk_quad value, slope;
} kdk_weights;

KDK_LOOKUP_INLINE kdk_weights kdk_weights_at(kdk_cell_place cell, kdk_number x)
{
    const kdk_number u = (x - cell->start) * cell->per_width;
    const kdk_quad cubic = cell->basis[3] * u, square = cubic + cell->basis[2],
                   linear = square * u + cell->basis[1];
    return (kdk_weights){linear * u + cell->basis[0], ((cubic + square) * u + linear) * cell->per_width};
}

KDK_LOOKUP_INLINE kdk_quad kdk_blend(const kdk_quad *four, kdk_quad weights)
{
    return (four[0] * weights[0] + four[1] * weights[1]) + (four[2] * weights[2] + four[3] * weights[3]);
}

KDK_LOOKUP_INLINE kdk_number kdk_quad_dot(kdk_quad a, kdk_quad b)
{
    const kdk_quad products = a * b;
    return (products[0] + products[2]) + (products[1] + products[3]);
}

/* These sum the spline over one, two and three axes, whose neighbours are steps[] apart, for four adjacent
 * numbers at once. sums[0] is the value, and sums[1 + axis] the slope. */
KDK_LOOKUP_INLINE void kdk_sum_line(kdk_place first, const size_t *steps, const kdk_weights *weights,
                                    kdk_quad *sums)
{
    const kdk_quad four[] = {kdk_quad_at(first), kdk_quad_at(first + steps[0]),
                             kdk_quad_at(first + 2 * steps[0]), kdk_quad_at(first + 3 * steps[0])};
    sums[0] = kdk_blend(four, weights->value);
    sums[1] = kdk_blend(four, weights->slope);
}

KDK_LOOKUP_INLINE void kdk_sum_plane(kdk_place first, const size_t *steps, const kdk_weights *weights,
                                     kdk_quad *sums)
{
    kdk_quad values[4], slopes[4], line[2];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        kdk_sum_line(first + i * steps[0], steps + 1, weights + 1, line);
        values[i] = line[0];
        slopes[i] = line[1];
    }
    sums[0] = kdk_blend(values, weights->value);
    sums[1] = kdk_blend(values, weights->slope);
    sums[2] = kdk_blend(slopes, weights->value);
}

KDK_LOOKUP_INLINE void kdk_sum_block(kdk_place first, const size_t *steps, const kdk_weights *weights,
                                     kdk_quad *sums)
{
    kdk_quad values[4], slopes[2][4], plane[3];
#pragma GCC unroll 1
    for (size_t i = 0; i < 4; i++) {
        kdk_sum_plane(first + i * steps[0], steps + 1, weights + 1, plane);
        values[i] = plane[0];
        slopes[0][i] = plane[1];
        slopes[1][i] = plane[2];
    }
    sums[0] = kdk_blend(values, weights->value);
    sums[1] = kdk_blend(values, weights->slope);
    sums[2] = kdk_blend(slopes[0], weights->value);
    sums[3] = kdk_blend(slopes[1], weights->value);
}

#endif
#endif
