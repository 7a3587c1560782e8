/* The Lorentz force. Jackson 1999, Classical Electrodynamics, sections 12.2 and 12.3. */
#include <kickdrift/law.h>

KDK_LAW("electromagnetic", KDK_SPATIAL, "Uniform electric and magnetic fields", "a = qm (E + v x B)");
KDK_PARAMETERS((qm, "Q/M", 1, KDK_ANY, "charge over mass"),
               (ex, "M L/(Q T^2)", 0, KDK_ANY, "electric field along x"),
               (ey, "M L/(Q T^2)", 0, KDK_ANY, "electric field along y"),
               (ez, "M L/(Q T^2)", 0, KDK_ANY, "electric field along z"),
               (bx, "M/(Q T)", 0, KDK_ANY, "magnetic field along x"),
               (by, "M/(Q T)", 0, KDK_ANY, "magnetic field along y"),
               (bz, "M/(Q T)", 0, KDK_ANY, "magnetic field along z"));

KDK_FIELDS(e, b, x, t, p)
{
    kdk_scale(e, p.qm, (kdk_real[]){p.ex, p.ey, p.ez});
    kdk_scale(b, p.qm, (kdk_real[]){p.bx, p.by, p.bz});
}

KDK_POTENTIAL(x, t, p)
{
    return -p.qm * (p.ex * x[0] + p.ey * x[1] + p.ez * x[2]);
}
