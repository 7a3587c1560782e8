/* Calls as users write them, and with -DSPELLED_OUT as release 1.0 needed them. */
#include <kickdrift/law.h>

#ifdef SPELLED_OUT
#define EITHER(natural, spelled_out) (spelled_out)
#else
#define EITHER(natural, spelled_out) (natural)
#endif

KDK_LAW("natural", KDK_SPATIAL | KDK_READS_TIME, "For tests", "");
KDK_PARAMETERS((omega, "1/T", 0.7, KDK_ANY, "of the drive"));

KDK_ACCELERATION(a, x, v, t, p)
{
    const kdk_real r = kdk_sqrt(kdk_dot(x, x)), one = kdk_splat(1), tenth = kdk_splat(KDK_C(0.1));
    const kdk_wide wide_one = 1 - (kdk_wide){0};
    const double minus_half = -0.5;
    EITHER(kdk_scale(a, -1, x), kdk_scale(a, -one, x));
    a[0] /= EITHER(kdk_pow(kdk_max(r, 1), 3), kdk_pow(kdk_max(r, one), 3 * one));
    a[0] += EITHER(kdk_min(0.1, kdk_fma(x[1], minus_half, 1)), kdk_min(tenth, kdk_fma(x[1], -one / 2, one)));
    a[1] *= EITHER(kdk_select(r > 1, 0.1, kdk_sqrt(2)), kdk_select(r > 1, tenth, kdk_sqrt(2 * one)));
    a[1] += EITHER(kdk_exp(-t), kdk_exp(kdk_narrow(-t)));
    a[2] += EITHER(kdk_sin(t), kdk_sin(KDK_BY_WIDTH(kdk_phase(wide_one, t), t)));
    a[2] +=
        EITHER(kdk_cos(p.exact.omega * t), kdk_cos(KDK_BY_WIDTH(kdk_phase(p.exact.omega, t), p.omega * t)));
    a[2] += EITHER(kdk_atan2(1, kdk_phase(2, t)), kdk_atan2(one, kdk_phase(2 * wide_one, t)));
}
