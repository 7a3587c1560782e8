/* The checks of float32 lanes, on some of a system's bodies at a time. A body's verdict depends on no other
 * but the sources, and so not on how bodies are shared out. */
#pragma once

#include "core/state/system.h"

typedef struct {
    kdk_system *copy;     /* of all sources, and then of the other bodies */
    const size_t *bodies; /* their places in the whole */
    size_t sources;
    double *slopes[2]; /* of PART_X and PART_V, as those lanes give them */
    bool *doubts;
} batch;

/* A run's length is the sum of the two. */
typedef struct {
    double steps, duration;
} run_length;

static inline double steps_in(run_length run, const kdk_system *system, size_t body)
{
    return run.steps + (run.duration > 0 ? run.duration / fabs(clock_of(system, body).dt) : 0);
}

/* Rounding matters once it takes this fraction of a body's motion, or that of its motion along one axis, and
 * adds up to so many last digits of x. */
typedef struct {
    double fraction, of_an_axis, digits;
} harmless_loss;

/* Fills the slopes, and doubts the bodies whose forces overflow or underflow. Without `doubts`, it refuses
 * the first. */
kdk_status kdki_check_range(const batch *some);
/* Doubts the bodies whose motion is rounded away. It needs the slopes. */
kdk_status kdki_check_rounding(const batch *some, run_length run, harmless_loss harmless);

/* Whether a force is a callback, which is not to be called for steps that are only tried. */
static inline bool calls_the_host(const kdk_system *system)
{
    for (size_t i = 0; i < system->terms.count; i++)
        if (system->terms.at[i]->force->callback) return true;
    return false;
}
