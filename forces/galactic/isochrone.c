/* Hénon 1959, Annales d'Astrophysique 22, 126. */
#include <kickdrift/law.h>

KDK_LAW("isochrone", KDK_SPATIAL | KDK_SMOOTH, "A sphere whose radial period depends on energy alone",
        "Phi = -gm / (b + sqrt(r^2 + b^2))");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"), (b, "L", 1, KDK_NOT_NEGATIVE, "core radius"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real s = kdk_sqrt(kdk_dot(x, x) + p.b * p.b), outer = p.b + s;
    kdk_scale(a, -p.gm / (s * (outer * outer)), x);
}

KDK_POTENTIAL(x, t, p)
{
    return -p.gm / (p.b + kdk_sqrt(kdk_dot(x, x) + p.b * p.b));
}
