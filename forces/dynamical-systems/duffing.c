/* The driven double well. Guckenheimer & Holmes 1983, Nonlinear Oscillations, section 2.2. */
#include <kickdrift/law.h>

KDK_LAW("duffing", KDK_PER_AXIS | KDK_READS_TIME | KDK_READS_VELOCITY, "A damped, driven double well",
        "a = x - x^3 - delta v + gamma cos(omega t)");
KDK_DIMENSIONLESS();
KDK_PARAMETERS((delta, "1/T", 0, KDK_ANY, "damping"), (gamma, "L/T^2", 0, KDK_ANY, "strength of the drive"),
               (omega, "1/T", 1, KDK_ANY, "angular frequency of the drive"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = x[0] - x[0] * x[0] * x[0] - p.delta * v[0] + p.gamma * kdk_cos(kdk_phase(p.exact.omega, t));
}
