/* The law of gravity.c, which the library sums over a tree: see core/tree/. Barnes and Hut 1986, Nature 324,
 * 446. */
#include <kickdrift/law.h>

KDK_LAW("tree-gravity", KDK_SPATIAL, "Many bodies that attract each other; costs N log N",
        "a = sum over sources of gm d / (|d|^2 + softening^2)^(3/2), with far sources taken together");
KDK_PARAMETERS((gm, "L^3/T^2", KDK_REQUIRED, KDK_NOT_NEGATIVE,
                "G times the mass; a body with 0 is no source"),
               (softening, "L", 0, KDK_NOT_NEGATIVE, "softening length"),
               (accuracy, "1", 1e-3, 0, 0.1, KDK_ABOVE_MINIMUM, "the rms relative error of the force"));

KDK_INLINE kdk_real distance(const kdk_real *d, kdk_real softening)
{
    return kdk_sqrt(kdk_dot(d, d) + softening * softening);
}

KDK_PAIR(a, d, t, p)
{
    kdk_real s = distance(d, p.softening);
    kdk_scale(a, p.gm / (s * s * s), d);
}

KDK_POTENTIAL(d, t, p)
{
    return -p.gm / distance(d, p.softening);
}
