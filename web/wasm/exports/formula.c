/* Parses and attaches in one call, which a system can repeat when its precision widens. */
#include <kickdrift.h>

#include "export.h"

EXPORT(add_formula)
kdk_status add_formula(kdk_system *system, const char *kind, const char *text)
{
    kdk_force *force;
    kdk_status status = kdk_force_parse(&force, kind, text);
    if (status) return status;
    status = kdk_system_attach_force(system, force);
    kdk_force_close(force);
    return status;
}
