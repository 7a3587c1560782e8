/* Bodies in the host's memory, as an input. */
#pragma once

#include "io/table/input.h"

/* Takes a zeroed input, which must be closed even after a failure. */
bool kdkio_arrays_open(struct input *input, size_t count, int dimension, bool numbered, const double *x,
                       const double *v);
/* One of values and cells is NULL. */
bool kdkio_arrays_add_column(struct input *input, const char *name, const double *values,
                             const char *const *cells);
