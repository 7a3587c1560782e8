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

/* A second state that takes the same steps. */
typedef struct {
    void *rows[PART_COUNT * KDK_MAX_DIMENSION];
    void *shown[2 * KDK_MAX_DIMENSION]; /* for x and v, if the stepper has variables of its own */
    axes a;
    bool a_is_current;
} neighbor_state;

/* Before a body's first step, and in place of a step that was rejected, it is shown an interval of no length.
 */
typedef struct interval {
    step_end start, end;
    kdk_operand dt;
    kdk_operand from, to; /* the times at its ends, in doubles; kept for watchers that say READS_TIME */
    bool is_instant;      /* in every lane */

    /* The state's rows as the stepper keeps them; and with a fixed step, a way to take a neighbor of those
     * through the same step. */
    void *const *state;
    void (*repeat)(struct interval *step, neighbor_state *neighbor);

    /* Gives the path inside an adaptive step, which costs a few evaluations the first time. With a fixed step
     * it is NULL, and the cubic through both ends is as good as the method. */
    const interpolant *(*trace)(struct interval *step);
    void *tracer;
    const void *reach; /* the fraction of the step at which the interval ends; NULL for all of it */

    void *jumped; /* not 0 where a watcher has moved the body since the start; NULL if none can */
    halt *halts;  /* in the order of their lanes */
    size_t halt_count;
    void *outcome; /* takes their place on a GPU: a status, or −1 for a body that has arrived, or 0 */
} interval;

static inline double time_in(kdk_operand times, size_t lane)
{
    return ((const double *)times.values)[times.per_body ? lane : 0];
}

/* Stops a body, unless another watcher has. */
static inline void halt_lane(interval *step, size_t lane, kdk_body_status status)
{
    size_t place = step->halt_count;
    while (place > 0 && step->halts[place - 1].lane >= lane) place--;
    if (place < step->halt_count && step->halts[place].lane == lane) return;
    memmove(step->halts + place + 1, step->halts + place, (step->halt_count++ - place) * sizeof(halt));
    step->halts[place] = (halt){lane, status};
}

#endif
