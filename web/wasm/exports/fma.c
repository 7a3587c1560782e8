/* kdk_fma on one vector. Built alone with relaxed SIMD, it is the module that asks an engine whether it
 * fuses. */
#include "simd/lanes.h"

__attribute__((export_name(KDK_BY_WIDTH("fma_f32", "fma_f64")))) kdk_scalar
KDK_BY_WIDTH(fma_f32, fma_f64)(kdk_scalar a, kdk_scalar b, kdk_scalar c)
{
    return kdk_fma(kdk_splat(a), kdk_splat(b), kdk_splat(c))[KDK_LANES - 1];
}
