/* A stepper runs the tables of one family of methods on a tile. */
#ifndef KICKDRIFT_STEPPERS_STEPPER_H
#define KICKDRIFT_STEPPERS_STEPPER_H

#include "core/steppers/methods.h"
#include "core/tile/tile.h"

/* What goes on between a tile's steps. */
typedef enum {
    UNWATCHED,
    WATCHED, /* it is stepped one step at a time */
    MOVED    /* and its bodies may be moved after any step */
} attention;

/* `own` is own_size bytes of the stepper's for each tile, which start as zeros. */
typedef struct stepper {
    size_t own_size;
    /* The rows besides the state and the forces that a step keeps going back to, for each axis. */
    int busy_rows;
    /* Takes scratch rows, as a tile_layout does, and gives each lane's dt. */
    kdk_operand (*lay_out)(tile *tile, void *own, const method *method, attention attention);
    /* The tile has taken up new bodies. */
    void (*load)(tile *tile, void *own);
    /* Takes steps first … first + count − 1 of the stretch. */
    void (*take_steps)(tile *tile, void *own, int64_t first, int64_t count);
} stepper;

#endif
