#include <kickdrift/law.h>

KDK_LAW("onset", KDK_PER_AXIS | KDK_READS_TIME, "A drive that sets in from nothing",
        "a = wave (1 - cos t) + ramp max(0, t - 1)");
KDK_PARAMETERS((wave, "L/T^2", 0, KDK_ANY, "the size of the wave"), (ramp, "L/T^3", 0, KDK_ANY, "the slope"));

KDK_ACCELERATION(a, x, v, t, p)
{
    const kdk_real now = kdk_narrow(t);
    a[0] = p.wave * (1 - kdk_cos(now)) + p.ramp * kdk_max(0, now - 1);
}
