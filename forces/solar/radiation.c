/* Starlight on a grain, to first order in v/c: radiation pressure and Poynting–Robertson drag. */
#include "solar.h"

KDK_LAW("radiation", ABOUT_A_STAR, "Radiation pressure and Poynting-Robertson drag, in au and yr",
        "a = beta star_gm / r^2 ((1 - (dr/dt)/c) x/r - v/c)");
KDK_UNITS("au,yr");
KDK_PARAMETERS((beta, "1", KDK_REQUIRED, KDK_NOT_NEGATIVE | KDK_SPARES_SOURCES,
                "the light's push over the star's pull"),
               (star_gm, "L^3/T^2", SOLAR_GM, KDK_POSITIVE, "G times the star's mass"),
               (c, "L/T", LIGHT_SPEED, KDK_POSITIVE, "speed of light"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real over_r = over_root(kdk_dot(x, x)), over_c = 1 / p.c;
    kdk_real push = p.beta * p.star_gm * over_r * over_r;
    kdk_real outward = (1 - kdk_dot(x, v) * over_r * over_c) * over_r;
    for (int axis = 0; axis < 3; axis++) a[axis] = push * (outward * x[axis] - over_c * v[axis]);
}
