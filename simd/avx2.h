/* 256-bit lanes. Needs -mavx2 -mfma. */
#include <immintrin.h>

#define KDK_VECTOR_BYTES 32
#define KDK_BACKEND_ID KDK_AVX2
#define KDK_NATIVE_SQRT KDK_BY_WIDTH(_mm256_sqrt_ps, _mm256_sqrt_pd)
#define KDK_NATIVE_FMA KDK_BY_WIDTH(_mm256_fmadd_ps, _mm256_fmadd_pd)
#define KDK_NATIVE_ANY(mask) (_mm256_movemask_ps((__m256)(mask)) != 0)
#define KDK_SLEEF(name) KDK_BY_WIDTH(Sleef_cinz_##name##f8_u10avx, Sleef_cinz_##name##d4_u10avx)
#define KDK_NATIVE_SELECT(mask, a, b) KDK_BY_WIDTH(_mm256_blendv_ps, _mm256_blendv_pd)(b, a, (kdk_real)(mask))
#define KDK_NATIVE_REGISTER "+x"
