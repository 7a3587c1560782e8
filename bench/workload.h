/* A system to time. */
#pragma once

#include <kickdrift.h>

/* Zero or NULL gives verlet, the widest backend, float32, one thread, 100,000 bodies and 1,000 steps a call.
 */
typedef struct {
    const char
        *force; /* a name, a path, "three-plugins" for the galaxy as a sum, or "game" for uniform and drag */
    const char *method, *backend;
    kdk_precision precision;
    int threads, dimension;
    size_t bodies;
    int64_t steps;  /* with an adaptive method, the time to cover */
    size_t sources; /* for a force between bodies */
} workload;

workload with_defaults(workload given);
/* The caller destroys the system, even after a failure. */
kdk_status make_system(kdk_system **system, workload given);
