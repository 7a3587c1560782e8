/* The exact gradient of the cubic spline through a table of the potential. */
#include "gridded.h"

KDK_LAW("grid", KDK_SPATIAL | KDK_SMOOTH, "A potential from a table",
        "Phi = scale times the cubic spline through the table; beyond its edge Phi falls off as 1/r, and "
        "within its first radius, or inner, it is not resolved");
KDK_PARAMETERS((scale, "1", 1, KDK_ANY, "a factor on the potential"),
               (inner, "L", 0, KDK_NOT_NEGATIVE, "a body within this radius counts as outside the table"));
KDK_TABLE_DIMENSIONS("x, y, z, R, r: L; potential: L^2/T^2");
KDK_TABLES((file, "x, y, z: potential; |R|, |z|: potential; |r|: potential", "the potential per unit mass"));

KDK_ACCELERATION(a, x, v, t, p)
{
    *KDK_TABLE(p, file).outside |= kdk_dot(x, x) < p.inner * p.inner;
    gridded_potential(KDK_TABLE(p, file), x, p.scale, a);
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real a[3];
    return gridded_potential(KDK_TABLE(p, file), x, p.scale, a);
}
