/* Special relativity: v is the momentum per unit rest mass, and a force changes that.
 * Landau & Lifshitz, The Classical Theory of Fields, section 9. */
#include <kickdrift/law.h>

KDK_LAW("relativistic", KDK_SPATIAL, "Relativistic motion; v is momentum per unit rest mass",
        "dx/dt = v / sqrt(1 + |v|^2/c^2)");
KDK_PARAMETERS((c, "L/T", 1, KDK_POSITIVE, "speed of light"));

KDK_INLINE kdk_real lorentz_factor(const kdk_real *v, kdk_real c)
{
    return kdk_sqrt(1 + kdk_dot(v, v) * (1 / (c * c)));
}

KDK_KINETIC_RULE(dx, v, t, p)
{
    kdk_scale(dx, 1 / lorentz_factor(v, p.c), v);
}

/* (γ − 1)c², in a form that keeps its digits at low speed. */
KDK_KINETIC_ENERGY(v, t, p)
{
    return kdk_dot(v, v) / (lorentz_factor(v, p.c) + 1);
}
