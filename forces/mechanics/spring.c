/* Hooke's law. The order of the operations is part of the bit contract. */
#include <kickdrift/law.h>

KDK_LAW("spring", KDK_PER_AXIS, "Harmonic oscillator", "a = -omega^2 x");
KDK_PARAMETERS((omega, "1/T", 1, KDK_ANY, "angular frequency"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = (-p.omega * p.omega) * x[0];
}

KDK_POTENTIAL(x, t, p)
{
    return 0.5 * (p.omega * x[0]) * (p.omega * x[0]);
}
