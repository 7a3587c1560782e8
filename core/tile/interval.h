/* A step as events and watchers see it. */
#pragma once

#include "core/tile/tile.h"

/* What goes on between a tile's steps, and so what a stepper has to keep of them. */
enum {
    WATCHES = 1 << 0,      /* at all, so that steps are taken one at a time */
    MOVES_BODIES = 1 << 1, /* so that their paths jump or kink */
    STOPS_BODIES = 1 << 2,
    READS_START = 1 << 3,
    READS_RATES = 1 << 4,
    READS_TIME = 1 << 5,
    HAS_EVENTS = 1 << 6,
    OWES_LANES = 1 << 7,       /* events that are still queued may write to the rows of their lanes */
    WANTS_TANGENT = 1 << 8,    /* one that is no derivative, if the laws have graphs */
    ACTS_ON_SOURCES = 1 << 12, /* which changes what all bodies feel */
    READS_PATH = READS_START | READS_RATES | READS_TIME
};

/* A lane's outcome is 0 while its body goes on, and else the status that it stops with, or one of these. */
enum { ARRIVED = -1, ARRIVING = -2 };

typedef struct {
    void *const *x, *const *v;
    void *const *rate; /* dx/dt */
} step_end;

/* A second state that takes the same steps. */
typedef struct {
    void *rows[PART_COUNT * KDK_MAX_DIMENSION];
    void *shown[2 * KDK_MAX_DIMENSION]; /* for x and v, if the stepper has variables of its own */
    axes a;
    bool a_is_current;
} neighbor_state;

/* Before a body's first step, and in place of a step that was rejected, there is an interval of no length. */
typedef struct interval {
    unsigned needs; /* of those above; what is not needed is not kept */
    step_end start, end;
    kdk_operand dt;
    kdk_operand from, to; /* the times at its ends, in doubles, with room for one in each lane */
    bool is_instant;      /* in every lane */
    void *const *state;   /* the state's rows as the stepper keeps them */
    void *stepper;        /* its own bytes */

    /* With a fixed step: how many the stretch has had, and a way to take a neighbor through the last. */
    int64_t number;
    void (*repeat)(struct interval *step, neighbor_state *neighbor);
    /* With an adaptive one: its stages, and its interpolant in all lanes, which costs a few evaluations. */
    const struct stage_set *stages;
    const interpolant *(*interpolate)(struct interval *step);
    const interpolant *series; /* that of a Taylor step, which costs nothing; or NULL */

    void *jumped; /* not 0 where a wall has moved the body in this step; NULL without MOVES_BODIES */
    void *outcome;
    bool has_jumped, has_outcome; /* in any lane */
} interval;

/* An adaptive step can end anywhere. A fixed one has to go on to its time, unless the body stops. */
static inline bool can_end_early(const interval *step)
{
    return !step->repeat;
}

static inline double time_in(kdk_operand times, size_t lane)
{
    return ((const double *)times.values)[times.per_body ? lane : 0];
}
