/* Elementary functions on lanes, to 1 ulp. They come from SLEEF's "cinz" family, the only one that gives
 * the same bits on every backend, whatever the other lanes hold, and also runs on a CPU without FMA. */
#ifndef KICKDRIFT_FUNCTIONS_H
#define KICKDRIFT_FUNCTIONS_H

#include "lanes.h"

#ifdef KDK_RECORDS
/* A GPU uses its own functions, outside the bit contract: Debian packages no inline headers of SLEEF. */
#define KDK_UNARY(name, OPERATION)                                                                           \
    KDK_INLINE kdk_real kdk_##name(kdk_real x)                                                               \
    {                                                                                                        \
        return kdk_real::make(KDK_OP_##OPERATION, x.number());                                               \
    }
#define KDK_BINARY(name, OPERATION)                                                                          \
    KDK_INLINE kdk_real kdk_##name(kdk_real a, kdk_real b)                                                   \
    {                                                                                                        \
        return kdk_real::make(KDK_OP_##OPERATION, a.number(), b.number());                                   \
    }
#else
/* Declares SLEEF's function as kdk_sleef_NAME. <sleef.h> takes as long to parse as a law to compile, and does
 * not say `const`, which lets the compiler move a call out of a loop and drop one whose result is unused. */
#define KDK_IMPORT(result, name, ...)                                                                        \
    __attribute__((const))                                                                                   \
    result kdk_sleef_##name(__VA_ARGS__) __asm__(KDK_SLEEF_SYMBOL(#name KDK_SLEEF_SUFFIX))

#define KDK_UNARY(name, OPERATION)                                                                           \
    KDK_IMPORT(KDK_SLEEF_TYPE, name, KDK_SLEEF_TYPE);                                                        \
    KDK_INLINE kdk_real kdk_##name(kdk_real x)                                                               \
    {                                                                                                        \
        return KDK_FROM_SLEEF(kdk_sleef_##name(KDK_TO_SLEEF(x)));                                            \
    }
#define KDK_BINARY(name, OPERATION)                                                                          \
    KDK_IMPORT(KDK_SLEEF_TYPE, name, KDK_SLEEF_TYPE, KDK_SLEEF_TYPE);                                        \
    KDK_INLINE kdk_real kdk_##name(kdk_real a, kdk_real b)                                                   \
    {                                                                                                        \
        return KDK_FROM_SLEEF(kdk_sleef_##name(KDK_TO_SLEEF(a), KDK_TO_SLEEF(b)));                           \
    }
#endif

KDK_UNARY(sin, SIN)
KDK_UNARY(cos, COS)
KDK_UNARY(asin, ASIN)
KDK_UNARY(acos, ACOS)
KDK_UNARY(atan, ATAN)
KDK_UNARY(sinh, SINH)
KDK_UNARY(cosh, COSH)
KDK_UNARY(tanh, TANH)
KDK_UNARY(exp, EXP)
KDK_UNARY(expm1, EXPM1)
KDK_UNARY(log, LOG)
KDK_UNARY(log1p, LOG1P)
KDK_UNARY(cbrt, CBRT)
KDK_UNARY(erf, ERF)
KDK_BINARY(pow, POW)
KDK_BINARY(atan2, ATAN2)

#ifdef KDK_RECORDS
KDK_INLINE void kdk_sincos(kdk_real x, kdk_real *sine, kdk_real *cosine)
{
#ifdef KDK_TRACES
    *sine = kdk_real::make(KDK_OP_SINCOS, x.number());
    *cosine = kdk_real::make(KDK_OP_SINCOS, x.number(), 0, 0, KDK_DETAIL(0, 1));
#else
    *sine = kdk_sin(x);
    *cosine = kdk_cos(x);
#endif
}
#else
typedef struct {
    KDK_SLEEF_TYPE sine, cosine;
} kdk_sleef_pair;

KDK_IMPORT(kdk_sleef_pair, sincos, KDK_SLEEF_TYPE);

KDK_INLINE void kdk_sincos(kdk_real x, kdk_real *sine, kdk_real *cosine)
{
    kdk_sleef_pair both = kdk_sleef_sincos(KDK_TO_SLEEF(x));
    *sine = KDK_FROM_SLEEF(both.sine);
    *cosine = KDK_FROM_SLEEF(both.cosine);
}
#endif

/* To about [−π, π] in double, and only then rounded, so that a drive keeps its phase at large t. */
KDK_INLINE kdk_real kdk_reduce_angle(kdk_wide angle)
{
    KDK_TRACE_AS(REDUCE_ANGLE, angle.number());
    /* 2π in two parts; the first is short enough for its product with 2²⁹ turns to be exact. */
    const double turn_high = 0x1.921fb4p2, turn_low = 3.019915981956753e-7, round_off = 0x1.8p52;
    kdk_wide turns = (angle * 0.15915494309189535 + round_off) - round_off;
    return kdk_narrow((angle - turns * turn_high) - turns * turn_low);
}

/* With `one` 0 or 1: if one + u = 2ᵉ(1 + t)/(1 − t), its logarithm is e ln 2 + 2 atanh t, and |t| < 0.172. */
KDK_INLINE kdk_real kdk_log_of_sum(int one, kdk_real u)
{
    const kdk_real sum = u + (kdk_scalar)one, endless = kdk_splat(__builtin_inff());
    kdk_real e = kdk_splat(1), tail = kdk_splat(0);
    if (!one) {
        const kdk_mask tiny = u < KDK_C(0x1p-100);
        u = kdk_select(tiny, u * KDK_C(0x1p64), u);
        e = kdk_select(tiny, kdk_splat(1 - 64), e);
    }
    const kdk_real half = u * KDK_C(0.5), half_one = kdk_splat(KDK_C(0.5) * (kdk_scalar)one);
    const kdk_real half_step = kdk_binade((u + (kdk_scalar)one) * KDK_C(0.7071067811865476));
    const kdk_real t = (half - (half_step - half_one)) / (half + (half_step + half_one)), t2 = t * t;
#pragma GCC unroll 9
    for (int odd = KDK_BY_WIDTH(9, 19); odd > 1; odd -= 2)
        tail = kdk_fma(tail, t2, kdk_splat(KDK_C(2.0 / odd)));
    const kdk_real value = kdk_fma(e + kdk_exponent(half_step), kdk_splat(KDK_C(0.6931471805599453)),
                                   kdk_fma(t2 * t, tail, t + t));
    if (!kdk_any(~((sum > 0) & (sum < endless)))) return value;
    return kdk_select(sum > 0, kdk_select(sum < endless, value, sum),
                      kdk_select(sum == 0, -endless, kdk_splat(__builtin_nanf(""))));
}

/* To 3 ulp, at a third of the cost of SLEEF's, and with the same bits on a GPU too. */
KDK_INLINE kdk_real kdk_inline_log(kdk_real x)
{
    KDK_TRACE_AS(INLINE_LOG, x.number());
    return kdk_log_of_sum(0, x);
}

KDK_INLINE kdk_real kdk_inline_log1p(kdk_real x)
{
    KDK_TRACE_AS(INLINE_LOG1P, x.number());
    return kdk_log_of_sum(1, x);
}

#endif
