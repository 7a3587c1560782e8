/* Newton's gravity between bodies, with Plummer softening. Aarseth 1963, MNRAS 126, 223. */
#include <kickdrift/law.h>

KDK_LAW("gravity", KDK_SPATIAL, "Bodies that attract each other; costs bodies times sources",
        "a = sum over sources of gm d / (|d|^2 + softening^2)^(3/2), with d from the body to the source");
KDK_PARAMETERS((gm, "L^3/T^2", KDK_REQUIRED, KDK_NOT_NEGATIVE,
                "G times the mass; a body with 0 is no source"),
               (softening, "L", 0, KDK_NOT_NEGATIVE, "softening length"));

KDK_INLINE kdk_real distance2(const kdk_real *d, kdk_real softening)
{
    return kdk_fma(d[2], d[2], kdk_fma(d[1], d[1], kdk_fma(d[0], d[0], softening * softening)));
}

KDK_PAIR(a, d, t, p)
{
    kdk_real s = kdk_sqrt(distance2(d, p.softening));
    kdk_scale(a, p.gm / (s * s * s), d);
}

KDK_POTENTIAL(d, t, p)
{
    return -p.gm / kdk_sqrt(distance2(d, p.softening));
}
