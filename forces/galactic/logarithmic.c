/* Binney & Tremaine 2008, Galactic Dynamics, sections 2.3.2 and 3.3.1. */
#include <kickdrift/law.h>

KDK_LAW("logarithmic", KDK_SPATIAL, "A triaxial halo with a flat rotation curve",
        "Phi = v0^2/2 ln(rc^2 + x^2 + (y/qy)^2 + (z/qz)^2)");
KDK_PARAMETERS((v0, "L/T", 1, KDK_NOT_NEGATIVE, "circular speed far out"),
               (rc, "L", 0, KDK_NOT_NEGATIVE, "core radius"),
               (qy, "1", 1, KDK_POSITIVE, "axis ratio of y to x"),
               (qz, "1", 1, KDK_POSITIVE, "axis ratio of z to x"));

KDK_INLINE void weigh(kdk_real *weighted, const kdk_real *x, kdk_parameters p)
{
    weighted[0] = x[0];
    weighted[1] = x[1] * (1 / (p.qy * p.qy));
    weighted[2] = x[2] * (1 / (p.qz * p.qz));
}

KDK_ACCELERATION(a, x, v, t, p)
{
    weigh(a, x, p);
    kdk_scale(a, -(p.v0 * p.v0) / (p.rc * p.rc + kdk_dot(a, x)), a);
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real weighted[3];
    weigh(weighted, x, p);
    return 0.5 * (p.v0 * p.v0) * kdk_log(p.rc * p.rc + kdk_dot(weighted, x));
}
