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

/* Before a body's first step it is shown an interval of no length, whose start is its end. */
typedef struct {
    step_end start, end;
    kdk_operand dt;
    void *jumped; /* not 0 where a watcher has moved the body since the start; NULL if none can */
    halt *halts;  /* in the order of their lanes */
    size_t halt_count;
} interval;

#endif
