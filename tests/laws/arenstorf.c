/* The restricted three-body problem in the turning frame. Hairer, Nørsett & Wanner 1993, section II.0. */
#include <kickdrift/law.h>

KDK_LAW("arenstorf", KDK_DIMENSION(2) | KDK_READS_VELOCITY, "A probe between the Earth and the Moon", "");
KDK_PARAMETERS((mu, "1", 0.012277471, KDK_ANY, "the Moon's part of the mass"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real from_earth = x[0] + p.mu, from_moon = from_earth - 1;
    kdk_real r2 = from_earth * from_earth + x[1] * x[1], s2 = from_moon * from_moon + x[1] * x[1];
    kdk_real earth = (1 - p.mu) / (r2 * kdk_sqrt(r2)), moon = p.mu / (s2 * kdk_sqrt(s2));
    a[0] = x[0] + 2 * v[1] - earth * from_earth - moon * from_moon;
    a[1] = x[1] - 2 * v[0] - (earth + moon) * x[1];
}
