/* A law's table with each array multiplied as its dimension calls for. */
#pragma once

#include "core/law/dimension.h"

/* The factor for the arrays of one declared group. */
typedef double array_factor(void *context, int group, kdk_dimension dimension);

kdk_status kdki_make_scaled_table(table **made, const kdk_force *force, size_t index, const kdk_data *data,
                                  array_factor *factor, void *context);
