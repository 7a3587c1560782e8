/* x'' = cos t − k·x, which shows whether a method evaluates its stages at the right times. */
#include <kickdrift/law.h>

KDK_LAW("forced", KDK_PER_AXIS | KDK_READS_TIME, "For tests", "a = cos(omega t) - k x");
KDK_PARAMETERS((omega, "1/T", 1, KDK_ANY, "of the drive"), (k, "1/T^2", 0, KDK_ANY, "stiffness"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = kdk_cos(kdk_phase(p.exact.omega, t)) - p.k * x[0];
}
