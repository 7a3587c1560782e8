/* Writes the ephemeris of the sources' adaptive steps, a window at a time, by taking those steps on a tile
 * that is never stored. It starts from their restart points, so the windows end at the same times whatever
 * became of the run. */
#pragma once

#include "core/engine/worker.h"
#include "core/run/restart_points.h"

typedef struct {
    engine engine; /* with only the watchers that act on sources */
    worker *worker;
    bool has_failed;
    double change; /* the time at which one of those has acted, with which the window ends; or NaN */
    /* What it set out from. */
    uint64_t edits;
    double restart_time, direction;
    double window_start;
} ephemeris_writer;

typedef struct {
    double barrier; /* where the window ends, or NaN if it has not been written that far */
    bool is_behind; /* all bodies are past it */
    bool is_last;   /* the sources cannot go further */
    bool changes;   /* at the barrier, some source stops, merges or jumps */
} window;

/* The caller destroys its worker. */
kdk_status kdki_start_ephemeris_writer(ephemeris_writer *self, kdk_system *system, const engine *engine);
/* Moves at most one window toward the earliest body, and writes it past `until`, which is times the
 * direction. */
window kdki_write_window(ephemeris_writer *self, kdk_system *pool_owner, const time_span *span, double until);
/* Carries that change out in the system, once its bodies have landed there. */
void kdki_change_sources(const ephemeris_writer *self);
