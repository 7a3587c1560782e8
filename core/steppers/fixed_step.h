/* What the steppers with a fixed step share: they describe it from its two ends. */
#pragma once

#include "core/steppers/stepper.h"

/* Such a stepper's own bytes start with this. It sets the first three. */
typedef struct {
    /* Takes steps first … first + count − 1 of the stretch. */
    void (*take_steps)(tile *tile, void *own, int64_t first, int64_t count);
    kdk_operand dt;
    void *const *variables; /* rows that it steps in place of the state, or NULL */

    tile *tile;
    axes start_x, start_v, start_rate;
    double *from, *to;
    size_t log_entries[2]; /* the entries of the stage log that the stretch's first step took, and its last */
} fixed_step;

void kdki_lay_out_fixed_step(tile *tile, fixed_step *self, unsigned needs);
/* These serve as a stepper's `begin` and `step`. */
void kdki_begin_fixed_steps(tile *tile, interval *step);
void kdki_take_fixed_steps(tile *tile, interval *step, int64_t count);
