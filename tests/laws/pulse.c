#include <kickdrift/law.h>

KDK_LAW("pulse", KDK_PER_AXIS | KDK_READS_TIME, "A push that starts and ends abruptly",
        "a = 1 from start to end");
KDK_PARAMETERS((start, "T", 1, KDK_ANY, "when it sets in"), (end, "T", 2, KDK_ANY, "when it is over"));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_mask is_on = (kdk_narrow(t - p.exact.start) >= 0) & (kdk_narrow(t - p.exact.end) < 0);
    a[0] = kdk_select(is_on, kdk_splat(1), kdk_splat(0));
}
