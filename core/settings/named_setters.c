/* The setters that have a name of their own beside kdk_system_configure. A new setting gets none. */
#include <kickdrift.h>
#include <math.h>

kdk_status kdk_system_stop_beyond(kdk_system *system, double radius)
{
    return kdk_system_configure(system, "stop_beyond", radius, NULL);
}

kdk_status kdk_system_stop_within(kdk_system *system, double radius)
{
    return kdk_system_configure(system, "stop_within", radius, NULL);
}

kdk_status kdk_system_set_restitution(kdk_system *system, double restitution)
{
    return kdk_system_configure(system, "restitution", restitution, NULL);
}

kdk_status kdk_system_set_frame(kdk_system *system, const char *frame)
{
    return kdk_system_configure(system, "frame", 0, frame);
}

kdk_status kdk_system_limit_steps(kdk_system *system, double longest, int64_t most)
{
    /* If `most` is going to be refused, nothing may change. */
    const kdk_status status = most < 0 ? KDK_OK : kdk_system_configure(system, "max_step", longest, NULL);
    return status ? status : kdk_system_configure(system, "max_steps", fmin((double)most, 0x1p53), NULL);
}
