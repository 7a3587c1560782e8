/* The lane vocabulary: kdk_real with the operators + − * / and comparisons, and what operators lack.
 * Every operation gives the same bits on every backend, NaN payloads apart.
 * A translation unit has one backend (-DKDK_BACKEND=avx2, with its -m flags) and one width (-DKDK_WIDTH=4).
 */
#ifndef KICKDRIFT_LANES_H
#define KICKDRIFT_LANES_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
#error "these compiler flags break IEEE 754 arithmetic, and with it kickdrift's bit contract"
#endif

/* Defaults for editors and linters, which are not given a backend. */
#ifndef KDK_BACKEND
#define KDK_BACKEND scalar
#endif
#ifndef KDK_WIDTH
#define KDK_WIDTH 4
#endif

#if KDK_WIDTH == 4
#define KDK_BY_WIDTH(float32, float64) float32
#else
#define KDK_BY_WIDTH(float32, float64) float64
#endif

#define KDK_QUOTE_(text) #text
#define KDK_QUOTE(text) KDK_QUOTE_(text)
#define KDK_JOIN_(a, b) a##b
#define KDK_JOIN(a, b) KDK_JOIN_(a, b)
/* name_avx2_4: a symbol of this backend and width. */
#define KDK_VARIANT(name, backend, width) KDK_JOIN(KDK_JOIN(name##_, backend), KDK_JOIN(_, width))
#define KDK_INLINE static inline __attribute__((always_inline, unused))

#include KDK_QUOTE(KDK_BACKEND.h)

_Static_assert(sizeof 0.1 == 8, "-fsingle-precision-constant breaks kickdrift's bit contract");

enum { KDK_LANES = KDK_VECTOR_BYTES / KDK_WIDTH, KDK_MANTISSA_BITS = KDK_BY_WIDTH(23, 52) };

#ifndef KDK_RECORDS
typedef KDK_BY_WIDTH(float, double) kdk_scalar;
typedef kdk_scalar kdk_real __attribute__((vector_size(KDK_VECTOR_BYTES)));
/* What a comparison gives: all ones where it holds. Combine with & | ~. */
typedef KDK_BY_WIDTH(int, long long) kdk_mask __attribute__((vector_size(KDK_VECTOR_BYTES)));
typedef KDK_BY_WIDTH(uint32_t, uint64_t) kdk_bits __attribute__((vector_size(KDK_VECTOR_BYTES)));
/* A double for each lane, for times and frequencies. */
typedef double kdk_wide __attribute__((vector_size(KDK_LANES * 8)));
typedef kdk_real kdk_unaligned __attribute__((aligned(1)));

/* A number in the lane's width: KDK_C(0.1) * x. A whole constant, or a bare exact one like 0.5, needs
 * nothing. */
#define KDK_C(constant) ((kdk_scalar)(constant))
#endif

/* What SLEEF's functions take, and their names to the assembler, which on macOS have a prefix. */
#ifndef KDK_SLEEF_TYPE
#define KDK_SLEEF_TYPE kdk_real
#define KDK_TO_SLEEF(x) (x)
#define KDK_FROM_SLEEF(x) (x)
#endif
#define KDK_SLEEF_SYMBOL(name) KDK_QUOTE(__USER_LABEL_PREFIX__) "Sleef_cinz_" name

/* In a law's graph such a function is one operation, since its tricks would differentiate wrongly. */
#ifdef KDK_TRACES
#define KDK_TRACE_AS(operation, ...) return kdk_real::make(KDK_OP_##operation, __VA_ARGS__)
#else
#define KDK_TRACE_AS(...) (void)0
#endif

/* The smallest normal number. */
#define KDK_TINY KDK_BY_WIDTH(FLT_MIN, DBL_MIN)

/* One number in every lane. Subtracting zero keeps the sign of −0. */
KDK_INLINE kdk_real kdk_splat(kdk_scalar value)
{
    return value - (kdk_real){0};
}

KDK_INLINE kdk_wide kdk_splat_wide(double value)
{
    return value - (kdk_wide){0};
}

KDK_INLINE kdk_real kdk_load(const void *array, size_t i)
{
#ifdef KDK_RECORDS
    return kdk_real::load((const kdk_scalar *)array + i);
#else
    return *(const kdk_unaligned *)((const kdk_scalar *)array + i);
#endif
}

KDK_INLINE void kdk_store(void *array, size_t i, kdk_real value)
{
#ifdef KDK_RECORDS
    value.store((kdk_scalar *)array + i);
#else
    *(kdk_unaligned *)((kdk_scalar *)array + i) = value;
#endif
}

KDK_INLINE kdk_real kdk_narrow(kdk_wide value)
{
    return __builtin_convertvector(value, kdk_real);
}

KDK_INLINE kdk_real kdk_sqrt(kdk_real x)
{
    return KDK_NATIVE_SQRT(x);
}

/* a·b + c, rounded once. */
KDK_INLINE kdk_real kdk_fma(kdk_real a, kdk_real b, kdk_real c)
{
    return KDK_NATIVE_FMA(a, b, c);
}

/* x itself, computed by this point: the compiler may not put it off until it is used. */
KDK_INLINE kdk_real kdk_pinned(kdk_real x)
{
#ifdef KDK_NATIVE_REGISTER
    __asm__ volatile("" : KDK_NATIVE_REGISTER(x));
#endif
    return x;
}

KDK_INLINE int kdk_any(kdk_mask mask)
{
    return KDK_NATIVE_ANY(mask);
}

KDK_INLINE kdk_mask kdk_is_nan(kdk_real x)
{
    return x != x; /* NOLINT(misc-redundant-expression) */
}

KDK_INLINE kdk_real kdk_select(kdk_mask mask, kdk_real if_true, kdk_real if_false)
{
#ifdef KDK_NATIVE_SELECT
    return KDK_NATIVE_SELECT(mask, if_true, if_false);
#else
    return (kdk_real)(((kdk_mask)if_true & mask) | ((kdk_mask)if_false & ~mask));
#endif
}

KDK_INLINE kdk_real kdk_abs(kdk_real x)
{
    KDK_TRACE_AS(ABS, x.number());
    return (kdk_real)((kdk_bits)x & ~(kdk_bits)kdk_splat(KDK_C(-0.0)));
}

/* a, unless b is strictly smaller (or larger). The native instructions differ between x86 and ARM. */
KDK_INLINE kdk_real kdk_min(kdk_real a, kdk_real b)
{
    KDK_TRACE_AS(MIN, a.number(), b.number());
#ifdef KDK_NATIVE_MIN
    return KDK_NATIVE_MIN(a, b);
#else
    return kdk_select(b < a, b, a);
#endif
}

KDK_INLINE kdk_real kdk_max(kdk_real a, kdk_real b)
{
    KDK_TRACE_AS(MAX, a.number(), b.number());
#ifdef KDK_NATIVE_MAX
    return KDK_NATIVE_MAX(a, b);
#else
    return kdk_select(b > a, b, a);
#endif
}

/* The largest whole number that is not above x. */
KDK_INLINE kdk_real kdk_floor(kdk_real x)
{
    KDK_TRACE_AS(FLOOR, x.number());
    const kdk_real all_whole = kdk_splat(KDK_BY_WIDTH(0x1p23F, 0x1p52));
    kdk_real shift = kdk_select(x < 0, -all_whole, all_whole);
    kdk_real nearest = kdk_select(kdk_abs(x) < all_whole, (x + shift) - shift, x);
    return kdk_select(nearest > x, nearest - 1, nearest);
}

/* For a normal x with 2ᵉ ≤ |x| < 2ᵉ⁺¹, these give 2ᵉ and e: the pieces of an inline logarithm. */
KDK_INLINE kdk_real kdk_binade(kdk_real x)
{
    KDK_TRACE_AS(BINADE, x.number());
    return (kdk_real)((kdk_bits)x & (kdk_bits)kdk_splat(__builtin_inff()));
}

KDK_INLINE kdk_real kdk_exponent(kdk_real x)
{
    KDK_TRACE_AS(EXPONENT, x.number());
    kdk_bits biased = (kdk_bits)kdk_binade(x) >> KDK_MANTISSA_BITS;
#if KDK_WIDTH == 4
    return __builtin_convertvector((kdk_mask)biased - 127, kdk_real);
#else
    /* AVX2 cannot convert 64-bit integers, so plant this one in a mantissa. */
    return (kdk_real)(biased | (kdk_bits)kdk_splat(0x1p52)) - (0x1p52 + 1023);
#endif
}

#endif
