/* 128-bit lanes on AArch64. */
#include <arm_neon.h>

#define KDK_VECTOR_BYTES 16
#define KDK_BACKEND_ID KDK_NEON
#define KDK_NATIVE_SQRT KDK_BY_WIDTH(vsqrtq_f32, vsqrtq_f64)
#define KDK_NATIVE_FMA(a, b, c) KDK_BY_WIDTH(vfmaq_f32, vfmaq_f64)(c, a, b)
#define KDK_NATIVE_ANY(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#define KDK_SLEEF_SUFFIX KDK_BY_WIDTH("f4_u10advsimdnofma", "d2_u10advsimdnofma")
#define KDK_NATIVE_REGISTER "+w"
