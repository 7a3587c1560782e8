/* A planet flattened along z, its point mass included. Murray & Dermott 1999, Solar System Dynamics, 6.11. */
#include <kickdrift/law.h>

KDK_LAW("j2", KDK_SPATIAL | KDK_SMOOTH, "An oblate planet, point mass included",
        "Phi = -gm/r (1 - j2 (radius/r)^2 (3 z^2/r^2 - 1)/2)");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"),
               (j2, "1", 0, KDK_ANY, "second zonal harmonic; the Earth's is 1.08263e-3"),
               (radius, "L", 1, KDK_POSITIVE, "equatorial radius"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real over_r2 = 1 / kdk_dot(x, x), point = -p.gm * over_r2 * kdk_sqrt(over_r2);
    kdk_real bulge = (1.5 * p.j2 * p.radius * p.radius) * over_r2, polar = 5 * x[2] * x[2] * over_r2;
    kdk_scale(a, point * (1 + bulge * (1 - polar)), x);
    a[2] = point * (1 + bulge * (3 - polar)) * x[2];
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real r2 = kdk_dot(x, x);
    return -p.gm / kdk_sqrt(r2) * (1 - 0.5 * p.j2 * p.radius * p.radius / r2 * (3 * x[2] * x[2] / r2 - 1));
}
