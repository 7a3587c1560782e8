/* For the sources that are compiled once for each backend and width: each *variant*. */
#pragma once

#include <kickdrift/operands.h>
#include <stdbool.h>

/* This variant's own symbol of that name. */
#define VARIANT(name) KDK_VARIANT(name, KDK_BACKEND, KDK_WIDTH)

/* The build sets this to 1 for one variant, which also compiles what a file may define only once. */
#ifndef IS_FIRST_VARIANT
#define IS_FIRST_VARIANT 1
#endif

/* For a GPU, lane code is recorded once for one body, and kdk_any is true: see simd/gpu.h. So a costly branch
 * has to be an IF_ANY, and a loop that ends on a mask a REPEAT_WHILE; neither may be left by a jump. */
#ifdef KDK_RECORDS
#define FOR_LANES(i, count) for (size_t i = 0; i < ((count) > 0); i++)
#define IF_ANY(mask) KDK_BLOCK(KDK_IF, (mask).number())
#define REPEAT_WHILE(most, mask)                                                                             \
    if (kdk_recorded<int> round = 0; true) KDK_BLOCK(KDK_LOOP, 0)                                            \
    if (KDK_LEAVE_UNLESS(round < (most)), KDK_LEAVE_UNLESS(mask), round += 1; true)
#else
#define FOR_LANES(i, count) for (size_t i = 0; i < (count); i += KDK_LANES)
#define IF_ANY(mask) if (kdk_any(mask))
#define REPEAT_WHILE(most, mask) for (int round = 0; round < (most) && kdk_any(mask); round++)
#endif
#define FOR_THREE(axis) _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)
#define LANE_EPSILON KDK_BY_WIDTH(FLT_EPSILON, DBL_EPSILON)

KDK_INLINE kdk_wide load_wide(const double *row, size_t i)
{
    return kdk_operand_wide((kdk_operand){row, true}, i, true);
}

KDK_INLINE void store_wide(double *row, size_t i, kdk_wide value)
{
#ifdef KDK_RECORDS
    value.store(row);
#else
    __builtin_memcpy(row + i, &value, sizeof value);
#endif
}

KDK_INLINE kdk_wide widen(kdk_real value)
{
    return __builtin_convertvector(value, kdk_wide);
}

KDK_INLINE void copy_row(size_t count, void *to, const void *from)
{
    FOR_LANES(i, count) kdk_store(to, i, kdk_load(from, i));
}

/* Leaves the other lanes as they are. */
KDK_INLINE void store_if(kdk_mask mask, void *row, size_t i, kdk_real value)
{
    kdk_store(row, i, kdk_select(mask, value, kdk_load(row, i)));
}

KDK_INLINE kdk_wide select_wide(kdk_mask mask, kdk_wide if_true, kdk_wide if_false)
{
#ifdef KDK_RECORDS
    return kdk_pick(mask, if_true, if_false);
#else
    typedef long long wide_mask __attribute__((vector_size(sizeof(kdk_wide))));
    const wide_mask chosen = __builtin_convertvector(mask, wide_mask);
    return (kdk_wide)(((wide_mask)if_true & chosen) | ((wide_mask)if_false & ~chosen));
#endif
}

KDK_INLINE void store_wide_if(kdk_mask mask, double *row, size_t i, kdk_wide value)
{
    store_wide(row, i, select_wide(mask, value, load_wide(row, i)));
}

KDK_INLINE kdk_real with_sign_of(kdk_real size, kdk_real sign)
{
    return kdk_select(sign < 0, -size, size);
}

/* The lanes of a vector that hold bodies. */
KDK_INLINE kdk_mask lanes_below(size_t count, size_t i)
{
    static const kdk_scalar numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return kdk_load(numbers, 0) < (kdk_scalar)(int)(count - i);
}

/* A bit for each lane, to go through with FOR_BITS, which takes no branch on the others. */
KDK_INLINE unsigned bits_of(kdk_mask mask)
{
#ifdef KDK_NATIVE_BITS
    return KDK_NATIVE_BITS(mask);
#else
    unsigned bits = 0;
#pragma GCC unroll 16
    for (int lane = 0; lane < KDK_LANES; lane++) bits |= (unsigned)mask[lane] & 1U << lane;
    return bits;
#endif
}

#define FOR_BITS(lane, mask)                                                                                 \
    for (unsigned left = bits_of(mask), lane; left && (lane = (unsigned)__builtin_ctz(left), 1);             \
         left &= left - 1)

/* The largest component. Unlike a sum of squares, it has the range of the values themselves. */
KDK_INLINE kdk_real size_of(void *const *rows, int count, size_t i)
{
    kdk_real size = kdk_splat(0);
    for (int row = 0; row < count; row++) size = kdk_max(size, kdk_abs(kdk_load(rows[row], i)));
    return size;
}

/* Kahan's sum: low keeps what the addition rounded away. */
KDK_INLINE void add_compensated(kdk_real *sum, kdk_real *low, kdk_real increment)
{
    kdk_real owed = increment + *low, next = *sum + owed;
    *low = owed - (next - *sum);
    *sum = next;
}

KDK_INLINE kdk_real dot_rows(void *const *a, void *const *b, int dimension, size_t i)
{
    /* NOLINTNEXTLINE(*.CallAndMessage): there is at least one axis */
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
