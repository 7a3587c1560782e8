/* Newton's gravity of a mass fixed at the origin. The order of the operations is part of the bit contract. */
#include <kickdrift/law.h>

KDK_LAW("kepler", KDK_SPATIAL, "A point mass at the origin", "a = -gm x / r^3");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(kdk_dot(x, x));
    kdk_scale(a, -p.gm / ((r * r) * r), x);
}

KDK_POTENTIAL(x, t, p)
{
    return -p.gm / kdk_sqrt(kdk_dot(x, x));
}
