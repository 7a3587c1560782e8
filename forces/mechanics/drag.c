/* Stokes's drag plus Newton's, in a medium at rest. */
#include <kickdrift/law.h>

KDK_LAW("drag", KDK_SPATIAL | KDK_READS_VELOCITY, "Linear and quadratic drag",
        "a = -(linear + quadratic |v|) v");
KDK_PARAMETERS((linear, "1/T", 0, KDK_NOT_NEGATIVE, "drag in proportion to the speed"),
               (quadratic, "1/L", 0, KDK_NOT_NEGATIVE, "drag in proportion to its square"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_scale(a, -(p.linear + p.quadratic * kdk_sqrt(kdk_dot(v, v))), v);
}
