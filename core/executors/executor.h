/* An executor takes the bodies through a stretch. */
#ifndef KICKDRIFT_EXECUTORS_EXECUTOR_H
#define KICKDRIFT_EXECUTORS_EXECUTOR_H

#include "core/engine/engine.h"

/* The terms of a stretch of adaptive steps, which ends by the clock on the wall. */
typedef struct {
    size_t first; /* all bodies before it are done; the executor moves it on, to SIZE_MAX in the end */
    double deadline;
    bool is_first;        /* of a call */
    kdk_system *follower; /* for STEP_PAST: a copy that is left at the start of each body's last step */
} outing;

typedef struct {
    /* Reserves all that stepping will need, so that it cannot fail. Gives NULL without memory. */
    void *(*start)(kdk_system *system, const engine *engine);
    /* `pool_owner` lends its threads. With fixed steps `outing` is NULL, and the clocks are left to the
     * caller. */
    void (*run)(void *own, kdk_system *pool_owner, const stretch *stretch, outing *outing);
    /* Takes what `start` gave, NULL too. The system may have changed since. */
    void (*finish)(void *own);
} executor;

#endif
