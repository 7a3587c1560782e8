/* An executor takes the bodies through a stretch. It leaves the clocks to its caller. */
#ifndef KICKDRIFT_RUN_EXECUTOR_H
#define KICKDRIFT_RUN_EXECUTOR_H

#include "core/run/recipe.h"

typedef struct {
    /* Reserves all that stepping will need, so that it cannot fail. Gives NULL without memory. */
    void *(*start)(kdk_system *system, const recipe *recipe);
    /* `pool_owner` lends its threads. */
    void (*run)(void *own, kdk_system *pool_owner, const stretch *stretch);
    /* Takes what `start` gave, NULL too. The system may have changed since. */
    void (*finish)(void *own);
} executor;

#endif
