/* A stepper runs the tables of one family of methods on a tile. */
#pragma once

#include "core/steppers/methods.h"
#include "core/tile/interval.h"

/* `own` is own_size bytes of the stepper's for each tile, which start as zeros. An interval's `stepper` is
 * the same. */
typedef struct stepper {
    size_t own_size;
    /* The rows besides the state and the forces that a step keeps going back to, for each axis. */
    int busy_rows;
    stage_log_use stage_log; /* besides its method's evaluations */
    /* Takes scratch rows, as a tile_layout does. `needs` is all that an interval may need. */
    void (*lay_out)(tile *tile, void *own, const method *method, unsigned needs);
    /* Optional: the tile has taken up new bodies. Unlike those below, it is never recorded for a GPU. */
    void (*load)(tile *tile, void *own);

    /* Makes ready to step from the tile's state, and describes that instant. */
    void (*begin)(tile *tile, interval *step);
    /* Takes steps, and describes the last. There is more than one only if they are fixed and unwatched. */
    void (*step)(tile *tile, interval *step, int64_t count);
    /* Optional, after either has been looked at: gives an outcome to lanes that cannot or need not go on. */
    void (*look_ahead)(tile *tile, interval *step);
    /* Optional, before bodies that have not stopped leave the tile: gives the state its best value. */
    void (*finish)(tile *tile, interval *step);
} stepper;
