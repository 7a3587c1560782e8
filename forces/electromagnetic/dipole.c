/* A magnetic dipole at the origin, along z. Jackson 1999, Classical Electrodynamics, section 5.6. */
#include <kickdrift/law.h>

KDK_LAW("dipole", KDK_SPATIAL | KDK_SMOOTH, "A charge in a magnetic dipole's field",
        "a = qm v x B; B = moment (3xz, 3yz, 3z^2 - r^2) / r^5");
KDK_PARAMETERS((qm, "Q/M", 1, KDK_ANY, "charge over mass"),
               (moment, "M L^3/(Q T)", 1, KDK_ANY, "mu0/(4 pi) times the dipole moment"));

KDK_FIELDS(e, b, x, t, p)
{
    kdk_real over_r2 = 1 / kdk_dot(x, x), k = (p.qm * p.moment) * over_r2 * kdk_sqrt(over_r2);
    kdk_scale(b, k * (3 * x[2] * over_r2), x);
    b[2] -= k;
    e[0] = e[1] = e[2] = kdk_splat(0);
}

/* A magnetic field does no work. */
KDK_POTENTIAL(x, t, p)
{
    return kdk_splat(0);
}
