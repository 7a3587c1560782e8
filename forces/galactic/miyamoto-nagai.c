/* Miyamoto & Nagai 1975, PASJ 27, 533. */
#include "galactic.h"

KDK_LAW("miyamoto-nagai", KDK_SPATIAL, "A galactic disc",
        "Phi = -gm / sqrt(x^2 + y^2 + (a + sqrt(z^2 + b^2))^2)");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"), (a, "L", 1, KDK_NOT_NEGATIVE, "scale length"),
               (b, "L", 0.1, KDK_POSITIVE, "scale height"));

KDK_ACCELERATION(a, x, v, t, p)
{
    disc_pull pull = disc(x, p.gm, p.a, p.b);
    kdk_scale(a, pull.in_plane, x);
    a[2] = pull.vertical * x[2];
}

KDK_POTENTIAL(x, t, p)
{
    return disc_potential(x, p.gm, p.a, p.b);
}
