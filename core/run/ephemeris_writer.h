/* Writes the ephemeris of the sources' adaptive steps, a window at a time, by taking those steps on a tile
 * that is never stored. It starts from their restart points, so the windows end at the same times whatever
 * became of the run. */
#pragma once

#include "core/engine/engine.h"
#include "core/run/restart_points.h"

typedef struct ephemeris_writer ephemeris_writer;

typedef struct {
    double barrier; /* where the window ends, or NaN if it has not been written that far */
    bool is_behind; /* all bodies are past it */
    bool is_last;   /* the sources cannot go further */
} window;

/* Gives NULL without memory. */
ephemeris_writer *kdki_ephemeris_writer_create(kdk_system *system, const engine *engine);
void kdki_ephemeris_writer_destroy(ephemeris_writer *self);
/* Moves at most one window toward the earliest body, and writes it past `until`, which is times the
 * direction. */
window kdki_write_window(ephemeris_writer *self, kdk_system *pool_owner, const time_span *span, double until);
