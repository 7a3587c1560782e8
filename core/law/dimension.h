/* Physical dimensions, as laws declare them. */
#pragma once

#include "core/law/force.h"

#include <string.h>

enum { MAX_ARRAY_GROUPS = 16 };

/* The factor for the arrays of one declared group, "names: dimension". */
typedef double array_factor(void *context, int group, kdk_dimension dimension);

/* A law's table with each array multiplied as its dimension calls for. */
kdk_status kdki_make_scaled_table(table **made, const kdk_force *force, size_t index, const kdk_data *data,
                                  array_factor *factor, void *context);

static inline bool is_dimensionless(const kdk_plugin *law)
{
    return strcmp(law->units, KDK_NO_DIMENSIONS) == 0;
}

static inline bool has_units(const kdk_plugin *law)
{
    return *law->units && !is_dimensionless(law);
}
