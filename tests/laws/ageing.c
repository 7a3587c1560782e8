/* A kinetic rule that reads the time. */
#include <kickdrift/law.h>

KDK_LAW("ageing", KDK_PER_AXIS | KDK_READS_TIME, "For tests", "dx/dt = v exp(-t)");
KDK_NO_PARAMETERS();

KDK_KINETIC_RULE(dx, v, t, p)
{
    dx[0] = v[0] * kdk_exp(-kdk_narrow(t));
}
