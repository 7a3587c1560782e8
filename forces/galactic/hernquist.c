/* Hernquist 1990, ApJ 356, 359. */
#include "galactic.h"

KDK_LAW("hernquist", KDK_SPATIAL, "A galactic bulge", "Phi = -gm / (r + c)");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"), (c, "L", 1, KDK_POSITIVE, "scale radius"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x)), outer = r + p.c;
    kdk_scale(a, -p.gm / ((outer * outer) * r), x);
}

KDK_POTENTIAL(x, t, p)
{
    return -p.gm / (kdk_sqrt(radius2(x)) + p.c);
}
