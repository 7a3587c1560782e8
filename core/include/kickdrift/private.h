/* What libkickdrift-io needs of libkickdrift beyond its API. It is not installed, and any release may change
 * it. */
#ifndef KICKDRIFT_PRIVATE_H
#define KICKDRIFT_PRIVATE_H

#include <kickdrift.h>

#pragma GCC visibility push(default)

#define KDK_NO_SOURCE SIZE_MAX
/* What a system's bodies orbit: KDK_NO_SOURCE for the centre of `kepler` or `j2`, or else the first source of
 * `gravity`. gm is NaN if that centre has one for each body. */
kdk_status kdk_system_primary(const kdk_system *system, size_t *source, double *gm);

#pragma GCC visibility pop
#endif
