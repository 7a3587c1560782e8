/* 128-bit lanes in WebAssembly. Needs -msimd128. A module has this backend alone, in the scalar one's place.
 */
#include <wasm_simd128.h>

#define KDK_VECTOR_BYTES 16
#define KDK_BACKEND_ID KDK_SCALAR
#define KDK_WASM(name, x) KDK_BY_WIDTH(wasm_f32x4_##name, wasm_f64x2_##name)((v128_t)(x))
#define KDK_NATIVE_SQRT(x) ((kdk_real)KDK_WASM(sqrt, x))
#define KDK_NATIVE_BITS(mask) KDK_BY_WIDTH(wasm_i32x4_bitmask, wasm_i64x2_bitmask)((v128_t)(mask))
#define KDK_NATIVE_ANY(mask) wasm_v128_any_true((v128_t)(mask))
#define KDK_SLEEF_SUFFIX KDK_BY_WIDTH("f4_libm", "d2_libm")

/* What the build wants small is inlined only where the compiler sees a gain. */
#ifdef __OPTIMIZE_SIZE__
#undef KDK_INLINE
#define KDK_INLINE static inline __attribute__((unused))
#endif

#ifdef __wasm_relaxed_simd__
/* An engine may round this once or twice, but must keep to its choice. The loader asks which it made. */
#define KDK_NATIVE_FMA KDK_BY_WIDTH(__builtin_wasm_relaxed_madd_f32x4, __builtin_wasm_relaxed_madd_f64x2)
#else
#include "soft_fma.h"
#define KDK_NATIVE_FMA KDK_BY_WIDTH(kdk_soft_fma_f32, kdk_soft_fma_f64)
#endif
