/* Navarro, Frenk & White 1996, ApJ 462, 563. */
#include "galactic.h"

KDK_LAW("nfw", KDK_SPATIAL | KDK_SMOOTH, "A dark halo", "Phi = -gm ln(1 + r/rs) / r");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the scale mass, 4 pi rho0 rs^3"),
               (rs, "L", 1, KDK_POSITIVE, "scale radius"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x));
    kdk_scale(a, -p.gm * nfw_mass(r, p.rs) / ((r * r) * r), x);
}

KDK_POTENTIAL(x, t, p)
{
    return nfw_potential(kdk_sqrt(radius2(x)), p.gm, p.rs);
}
