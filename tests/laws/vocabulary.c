/* Every function of the vocabulary, one on each axis, of the first three components. */
#include <kickdrift/law.h>

KDK_LAW("vocabulary", KDK_DIMENSION(26), "For tests", "");
KDK_NO_PARAMETERS();

KDK_RATE(f, y, t, p)
{
    f[0] = kdk_sin(y[0]);
    f[1] = kdk_cos(y[0]);
    kdk_sincos(y[0], &f[2], &f[3]);
    f[4] = kdk_exp(y[0]);
    f[5] = kdk_log(y[0]);
    f[6] = kdk_log1p(y[0]);
    f[7] = kdk_tanh(y[0]);
    f[8] = kdk_pow(y[0], y[1]);
    f[9] = kdk_atan2(y[0], y[1]);
    f[10] = kdk_sqrt(y[0]);
    f[11] = kdk_fma(y[0], y[1], y[2]);
    f[12] = kdk_abs(y[0]);
    f[13] = kdk_min(y[0], y[1]);
    f[14] = kdk_max(y[0], y[1]);
    f[15] = kdk_floor(y[0]);
    f[16] = kdk_exponent(y[0]);
    f[17] = kdk_select((y[0] > 1) & ~(y[1] > 1), KDK_C(0.1) * y[2], y[1]);
    f[18] = kdk_asin(y[0]);
    f[19] = kdk_acos(y[0]);
    f[20] = kdk_atan(y[0]);
    f[21] = kdk_sinh(y[0]);
    f[22] = kdk_cosh(y[0]);
    f[23] = kdk_cbrt(y[0]);
    f[24] = kdk_expm1(y[0]);
    f[25] = kdk_erf(y[0]);
}
