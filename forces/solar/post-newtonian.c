/* A star's field to first order in 1/c², less Newton's part, in harmonic coordinates. */
#include "solar.h"

KDK_LAW("post-newtonian", ABOUT_A_STAR, "General relativity's correction to a star's pull, in au and yr",
        "a = star_gm ((4 star_gm/r - v^2) x + 4 (x.v) v) / (c^2 r^3)");
KDK_UNITS("au,yr");
KDK_PARAMETERS((star_gm, "L^3/T^2", SOLAR_GM, KDK_POSITIVE, "G times the star's mass"),
               (c, "L/T", LIGHT_SPEED, KDK_POSITIVE, "speed of light"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real over_r = over_root(kdk_dot(x, x)), depth = p.star_gm * over_r;
    kdk_real scale = depth * (1 / (p.c * p.c)) * over_r;
    kdk_real along_x = (4 * depth - kdk_dot(v, v)) * over_r, along_v = 4 * kdk_dot(x, v) * over_r;
    for (int axis = 0; axis < 3; axis++) a[axis] = scale * (along_x * x[axis] + along_v * v[axis]);
}
