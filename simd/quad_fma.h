/* a·b + c rounded once, for Windows, where mingw's fma is not. The product is exact in 113 bits, and the sum
 * is rounded to odd, as in soft_fma.h, so that it can be rounded again. */
#ifndef KICKDRIFT_QUAD_FMA_H
#define KICKDRIFT_QUAD_FMA_H

static inline __float128 kdk_quad_fma(__float128 a, __float128 b, __float128 c)
{
    const __float128 product = a * b;
    union {
        __float128 number;
        unsigned __int128 bits;
    } sum = {product + c};
    const __float128 from_c = sum.number - product, lost = (product - (sum.number - from_c)) + (c - from_c);
    if (lost < 0 || lost > 0) sum.bits = (sum.bits - ((lost < 0) != (sum.number < 0))) | 1;
    return sum.number;
}

/* Nearly every CPU has the instruction. */
#define KDK_EXACT_FMA(type, name, builtin)                                                                   \
    __attribute__((target("fma"), unused)) static type name##_in_hardware(type a, type b, type c)            \
    {                                                                                                        \
        return builtin(a, b, c);                                                                             \
    }                                                                                                        \
    __attribute__((noinline, unused)) static type name(type a, type b, type c)                               \
    {                                                                                                        \
        return __builtin_cpu_supports("fma") ? name##_in_hardware(a, b, c) : (type)kdk_quad_fma(a, b, c);    \
    }
KDK_EXACT_FMA(float, kdk_exact_fmaf, __builtin_fmaf)
KDK_EXACT_FMA(double, kdk_exact_fma, __builtin_fma)

#endif
