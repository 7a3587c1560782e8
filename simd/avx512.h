/* 512-bit lanes. Needs -mavx512f -mfma. */
#include <immintrin.h>

#define KDK_VECTOR_BYTES 64
#define KDK_BACKEND_ID KDK_AVX512
#define KDK_NATIVE_SQRT KDK_BY_WIDTH(_mm512_sqrt_ps, _mm512_sqrt_pd)
#define KDK_NATIVE_FMA KDK_BY_WIDTH(_mm512_fmadd_ps, _mm512_fmadd_pd)
#define KDK_NATIVE_ANY(mask) (_mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#define KDK_SLEEF(name)                                                                                      \
    KDK_BY_WIDTH(Sleef_cinz_##name##f16_u10avx512fnofma, Sleef_cinz_##name##d8_u10avx512fnofma)
#define KDK_NATIVE_REGISTER "+v"
