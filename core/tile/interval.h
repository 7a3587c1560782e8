/* A step as watchers see it. */
#ifndef KICKDRIFT_TILE_INTERVAL_H
#define KICKDRIFT_TILE_INTERVAL_H

#include "core/tile/tile.h"

typedef struct {
    void *const *x, *const *v;
    void *const *rate; /* dx/dt */
} step_end;

/* A body that a watcher has stopped. */
typedef struct {
    size_t lane;
    kdk_body_status status;
} halt;

/* Before a body's first step, and in place of a step that was rejected, it is shown an interval of no length.
 */
typedef struct interval {
    step_end start, end;
    kdk_operand dt;

    /* Gives the path inside an adaptive step, which costs a few evaluations the first time. With a fixed step
     * it is NULL, and the cubic through both ends is as good as the method. */
    const curve *(*trace)(struct interval *step);
    void *tracer;
    const void *reach; /* the fraction of that curve at which the interval ends; NULL for all of it */

    void *jumped; /* not 0 where a watcher has moved the body since the start; NULL if none can */
    halt *halts;  /* in the order of their lanes */
    size_t halt_count;
} interval;

#endif
