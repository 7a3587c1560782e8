#include "config.h"

#include <kickdrift.h>

const char *kdk_version(void)
{
    return PACKAGE_VERSION;
}
