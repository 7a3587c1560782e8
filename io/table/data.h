/* The named arrays of a file that holds a force's table. */
#pragma once

#include <kickdrift/io.h>

#include "io/base/buffer.h"

/* It owns all that its view points to. kdk_data_free takes the view. */
struct data {
    kdk_data view;
    struct buffer arrays, units;
};

/* NULL on failure, as with the next. */
struct data *kdkio_data_create(const char *origin);
/* Gives the new array's values, for the caller to fill. The unit may be NULL. */
double *kdkio_data_add(struct data *data, const char *name, const char *unit, size_t rank,
                       const size_t *shape);
size_t kdkio_array_size(const kdk_array *array);
