/* A rigid pendulum; x is its angle from the bottom, in radians. */
#include <kickdrift/law.h>

KDK_LAW("pendulum", KDK_PER_AXIS, "Simple pendulum", "a = -omega^2 sin x");
KDK_DIMENSIONLESS();
KDK_PARAMETERS((omega, "1/T", 1, KDK_ANY, "angular frequency of small swings"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = (-p.omega * p.omega) * kdk_sin(x[0]);
}

/* ω²(1 − cos x), in a form that keeps its digits at small x. */
KDK_POTENTIAL(x, t, p)
{
    kdk_real chord = p.omega * kdk_sin(0.5 * x[0]);
    return 2 * chord * chord;
}
