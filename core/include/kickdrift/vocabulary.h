/* What a law computes with: the functions of simd/, made to take plain numbers too, and two on arrays. */
#ifndef KICKDRIFT_VOCABULARY_H
#define KICKDRIFT_VOCABULARY_H

#include "simd/functions.h"

#define KDK_UNUSED __attribute__((unused))

/* KDK_LAW gives this its value. It is declared here for helpers that come before KDK_LAW. */
#ifdef KDK_RECORDS
static int kdk_law_axes_of(void);
#define kdk_law_axes kdk_law_axes_of()
#define KDK_DEFINE_AXES(axes)                                                                                \
    static int kdk_law_axes_of(void)                                                                         \
    {                                                                                                        \
        return (axes);                                                                                       \
    }                                                                                                        \
    typedef int kdk_has_axes
#else
KDK_UNUSED static const int kdk_law_axes;
#define KDK_DEFINE_AXES(axes) static const int kdk_law_axes = (axes)
#endif

/* Whether an array reaches an axis. The law's arguments all reach three, but a law of fewer axes may well
 * declare shorter arrays of its own. The first test spares other laws the compiler's search. */
KDK_INLINE int kdk_reaches(const kdk_real *array, int axis)
{
    return axis < kdk_law_axes || __builtin_object_size(array, 0) > (size_t)axis * sizeof *array;
}

/* (a₀b₀ + a₁b₁) + a₂b₂ */
KDK_INLINE kdk_real kdk_dot(const kdk_real *a, const kdk_real *b)
{
    kdk_real sum = a[0] * b[0];
    if (kdk_reaches(a, 1) && kdk_reaches(b, 1)) sum += a[1] * b[1];
    if (kdk_reaches(a, 2) && kdk_reaches(b, 2)) sum += a[2] * b[2];
    return sum;
}

/* out = k·a, on the same three axes. */
KDK_INLINE void kdk_scale(kdk_real *out, kdk_real k, const kdk_real *a)
{
    out[0] = k * a[0];
    if (kdk_reaches(out, 1)) out[1] = kdk_reaches(a, 1) ? k * a[1] : kdk_splat(0);
    if (kdk_reaches(out, 2)) out[2] = kdk_reaches(a, 2) ? k * a[2] : kdk_splat(0);
}

KDK_INLINE kdk_real kdk_same_real(kdk_real x)
{
    return x;
}

KDK_INLINE kdk_wide kdk_same_wide(kdk_wide x)
{
    return x;
}

#ifdef KDK_RECORDS
#define KDK_OVERLOAD(name, narrow)                                                                           \
    KDK_INLINE kdk_real name(double value)                                                                   \
    {                                                                                                        \
        return (kdk_scalar)value;                                                                            \
    }                                                                                                        \
    KDK_INLINE kdk_real name(const kdk_recorded<float> &value)                                               \
    {                                                                                                        \
        return __builtin_convertvector(value, kdk_real);                                                     \
    }                                                                                                        \
    KDK_INLINE kdk_real name(const kdk_wide &value)                                                          \
    {                                                                                                        \
        return KDK_BY_WIDTH(narrow(value), value);                                                           \
    }
KDK_OVERLOAD(KDK_REAL, kdk_narrow)
KDK_OVERLOAD(KDK_ANGLE, kdk_reduce_angle)
#define KDK_WIDE kdk_same_wide
#else
/* Applies the function that a _Generic list gives for the value's type. The value is written once, or nested
 * calls would double the text at each level. Were it not for the outer kdk_value and for kdk_result, a
 * mistake in the value would bring a second error after it. */
extern const int kdk_value;
/* clang-format off */
#define KDK_CONVERT(type, value, ...)                                                                        \
    __extension__({                                                                                          \
        __auto_type kdk_value = value;                                                                       \
        type kdk_result = _Generic(kdk_value, __VA_ARGS__)(kdk_value);                                       \
        kdk_result;                                                                                          \
    })

/* A kdk_real is made from a number or a kdk_wide too, and a kdk_wide from a number. A kdk_real given for a
 * kdk_wide is refused as such. In float64 the two are one type, which a list may name only once. */
#if KDK_WIDTH == 4
#define KDK_FLOAT32_ONLY(...) __VA_ARGS__
#else
#define KDK_FLOAT32_ONLY(...)
#endif
#define KDK_TO_REAL(narrow, value)                                                                           \
    KDK_CONVERT(kdk_real, value, kdk_real: kdk_same_real, KDK_FLOAT32_ONLY(kdk_wide: narrow,)                \
                default: kdk_splat)
#define KDK_WIDE(...)                                                                                        \
    KDK_CONVERT(kdk_wide, (__VA_ARGS__), kdk_wide: kdk_same_wide, KDK_FLOAT32_ONLY(kdk_real: kdk_same_wide,) \
                default: kdk_splat_wide)
/* clang-format on */
#define KDK_REAL(...) KDK_TO_REAL(kdk_narrow, (__VA_ARGS__))
#define KDK_ANGLE(...) KDK_TO_REAL(kdk_reduce_angle, (__VA_ARGS__))
#endif

/* Each macro calls the function of its own name. */
#define kdk_abs(...) kdk_abs(KDK_REAL(__VA_ARGS__))
#define kdk_acos(...) kdk_acos(KDK_REAL(__VA_ARGS__))
#define kdk_asin(...) kdk_asin(KDK_REAL(__VA_ARGS__))
#define kdk_atan(...) kdk_atan(KDK_REAL(__VA_ARGS__))
#define kdk_atan2(y, ...) kdk_atan2(KDK_REAL(y), KDK_REAL(__VA_ARGS__))
#define kdk_cbrt(...) kdk_cbrt(KDK_REAL(__VA_ARGS__))
#define kdk_cos(...) kdk_cos(KDK_ANGLE(__VA_ARGS__))
#define kdk_cosh(...) kdk_cosh(KDK_REAL(__VA_ARGS__))
#define kdk_erf(...) kdk_erf(KDK_REAL(__VA_ARGS__))
#define kdk_exp(...) kdk_exp(KDK_REAL(__VA_ARGS__))
#define kdk_expm1(...) kdk_expm1(KDK_REAL(__VA_ARGS__))
#define kdk_floor(...) kdk_floor(KDK_REAL(__VA_ARGS__))
#define kdk_fma(a, b, ...) kdk_fma(KDK_REAL(a), KDK_REAL(b), KDK_REAL(__VA_ARGS__))
#define kdk_inline_log(...) kdk_inline_log(KDK_REAL(__VA_ARGS__))
#define kdk_inline_log1p(...) kdk_inline_log1p(KDK_REAL(__VA_ARGS__))
#define kdk_log(...) kdk_log(KDK_REAL(__VA_ARGS__))
#define kdk_log1p(...) kdk_log1p(KDK_REAL(__VA_ARGS__))
#define kdk_max(a, ...) kdk_max(KDK_REAL(a), KDK_REAL(__VA_ARGS__))
#define kdk_min(a, ...) kdk_min(KDK_REAL(a), KDK_REAL(__VA_ARGS__))
/* A plain ω is not made a kdk_wide first: gcc would then compute a float32 drive anew for every body. */
#define kdk_phase(omega, ...) kdk_reduce_angle(KDK_WIDE(1.0 * (omega) * (__VA_ARGS__)))
#define kdk_pow(x, ...) kdk_pow(KDK_REAL(x), KDK_REAL(__VA_ARGS__))
#define kdk_scale(out, k, ...) kdk_scale(out, KDK_REAL(k), __VA_ARGS__)
#define kdk_select(mask, a, ...) kdk_select(mask, KDK_REAL(a), KDK_REAL(__VA_ARGS__))
#define kdk_sin(...) kdk_sin(KDK_ANGLE(__VA_ARGS__))
#define kdk_sincos(x, ...) kdk_sincos(KDK_ANGLE(x), __VA_ARGS__)
#define kdk_sinh(...) kdk_sinh(KDK_REAL(__VA_ARGS__))
#define kdk_sqrt(...) kdk_sqrt(KDK_REAL(__VA_ARGS__))
#define kdk_tanh(...) kdk_tanh(KDK_REAL(__VA_ARGS__))

#endif
