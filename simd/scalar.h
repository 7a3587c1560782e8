/* One lane. It is a vector all the same, so that 1.5 * x is never silently computed in double. */
#define KDK_VECTOR_BYTES KDK_WIDTH
#define KDK_BACKEND_ID KDK_SCALAR
#define KDK_NATIVE_SQRT(x) ((kdk_real){KDK_BY_WIDTH(__builtin_sqrtf, __builtin_sqrt)((x)[0])})
#if defined(_WIN32) && defined(__x86_64__)
#include "quad_fma.h"
#define KDK_SCALAR_FMA KDK_BY_WIDTH(kdk_exact_fmaf, kdk_exact_fma)
#else
#define KDK_SCALAR_FMA KDK_BY_WIDTH(__builtin_fmaf, __builtin_fma)
#endif
#define KDK_NATIVE_FMA(a, b, c) ((kdk_real){KDK_SCALAR_FMA((a)[0], (b)[0], (c)[0])})
#define KDK_NATIVE_ANY(mask) ((mask)[0] != 0)
#define KDK_SLEEF_SUFFIX KDK_BY_WIDTH("f1_u10purec", "d1_u10purec")
#define KDK_SLEEF_TYPE kdk_scalar
#define KDK_TO_SLEEF(x) ((x)[0])
#define KDK_FROM_SLEEF(x) ((kdk_real){x})
