/* In place of SLEEF, where there is none: libm, lane by lane, under the names that simd/functions.h imports.
 * Its last bits are not SLEEF's. It is compiled once for each backend and width. */
#include "simd/lanes.h"

#ifndef KDK_ON_LIBM_CALL
#define KDK_ON_LIBM_CALL()
#endif

/* A float32 rounds the double's result. */
#define KDK_IN_LANE(x) ((double)KDK_FROM_SLEEF(x)[i])
#define KDK_STAND_IN(name, parameters, ...)                                                                  \
    KDK_SLEEF_TYPE kdk_libm_##name parameters __asm__(KDK_SLEEF_SYMBOL(#name KDK_SLEEF_SUFFIX));             \
    KDK_SLEEF_TYPE kdk_libm_##name parameters                                                                \
    {                                                                                                        \
        kdk_real result = {0};                                                                               \
        KDK_ON_LIBM_CALL();                                                                                  \
        for (int i = 0; i < KDK_LANES; i++) result[i] = KDK_C(__builtin_##name(__VA_ARGS__));                \
        return KDK_TO_SLEEF(result);                                                                         \
    }
#define KDK_OF_ONE(name) KDK_STAND_IN(name, (KDK_SLEEF_TYPE a), KDK_IN_LANE(a))
#define KDK_OF_TWO(name)                                                                                     \
    KDK_STAND_IN(name, (KDK_SLEEF_TYPE a, KDK_SLEEF_TYPE b), KDK_IN_LANE(a), KDK_IN_LANE(b))

/* clang-format off */
KDK_OF_ONE(sin) KDK_OF_ONE(cos) KDK_OF_ONE(asin) KDK_OF_ONE(acos) KDK_OF_ONE(atan) KDK_OF_TWO(atan2)
KDK_OF_ONE(sinh) KDK_OF_ONE(cosh) KDK_OF_ONE(tanh) KDK_OF_ONE(exp) KDK_OF_ONE(expm1) KDK_OF_ONE(log)
KDK_OF_ONE(log1p) KDK_OF_TWO(pow) KDK_OF_ONE(cbrt) KDK_OF_ONE(erf)

struct kdk_libm_pair {
    KDK_SLEEF_TYPE sine, cosine;
} kdk_libm_sincos(KDK_SLEEF_TYPE a) __asm__(KDK_SLEEF_SYMBOL("sincos" KDK_SLEEF_SUFFIX));
/* clang-format on */

struct kdk_libm_pair kdk_libm_sincos(KDK_SLEEF_TYPE a)
{
    return (struct kdk_libm_pair){kdk_libm_sin(a), kdk_libm_cos(a)};
}
