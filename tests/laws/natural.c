/* Calls as users write them, and with -DSPELLED_OUT as release 1.0 needed them. */
#include <kickdrift/law.h>

#ifdef SPELLED_OUT
#define EITHER(natural, spelled_out) (spelled_out)
#else
#define EITHER(natural, spelled_out) (natural)
#endif
#define ONE kdk_splat(1)
#define TENTH kdk_splat(KDK_C(0.1))
#define WIDE_ONE (1 - (kdk_wide){0})

KDK_LAW("natural", KDK_SPATIAL | KDK_READS_TIME, "For tests", "");
KDK_PARAMETERS((omega, "1/T", 0.7, KDK_ANY, "of the drive"));

KDK_ACCELERATION(a, x, v, t, p)
{
    const kdk_real r = kdk_sqrt(kdk_dot(x, x));
    EITHER(kdk_scale(a, -1, x), kdk_scale(a, -ONE, x));
    a[0] /= EITHER(kdk_pow(kdk_max(r, 1), 3), kdk_pow(kdk_max(r, ONE), 3 * ONE));
    a[0] += EITHER(kdk_min(0.1, kdk_fma(x[1], -0.5, 1)), kdk_min(TENTH, kdk_fma(x[1], -ONE / 2, ONE)));
    a[1] *= EITHER(kdk_select(r > 1, 0.1, kdk_sqrt(2)), kdk_select(r > 1, TENTH, kdk_sqrt(2 * ONE)));
    a[1] += EITHER(kdk_exp(-t), kdk_exp(kdk_narrow(-t)));
    a[2] += EITHER(kdk_sin(t), kdk_sin(KDK_BY_WIDTH(kdk_phase(WIDE_ONE, t), t)));
    a[2] +=
        EITHER(kdk_cos(p.exact.omega * t), kdk_cos(KDK_BY_WIDTH(kdk_phase(p.exact.omega, t), p.omega * t)));
    a[2] += EITHER(kdk_atan2(1, kdk_phase(2, t)), kdk_atan2(ONE, kdk_phase(2 * WIDE_ONE, t)));
}
