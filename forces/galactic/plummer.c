/* Plummer 1911, MNRAS 71, 460. */
#include <kickdrift/law.h>

KDK_LAW("plummer", KDK_SPATIAL, "A star cluster", "Phi = -gm / sqrt(r^2 + b^2)");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"), (b, "L", 1, KDK_NOT_NEGATIVE, "core radius"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real s = kdk_sqrt(kdk_dot(x, x) + p.b * p.b);
    kdk_scale(a, -p.gm / (s * s * s), x);
}

KDK_POTENTIAL(x, t, p)
{
    return -p.gm / kdk_sqrt(kdk_dot(x, x) + p.b * p.b);
}
