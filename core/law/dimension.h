/* Physical dimensions, as laws declare them. */
#pragma once

#include "core/law/force.h"

#include <string.h>

enum { MAX_ARRAY_GROUPS = 16 };

/* The dimensions of a law's arguments and results, by its kind. */
typedef struct {
    kdk_dimension x, v, t, value, magnetic, potential;
} signature;

signature kdki_signature_of(const kdk_plugin *law);
/* Finds an array among the declared "names: dimension", and gives the number of that group too. */
kdk_status kdki_find_array_group(const kdk_plugin *law, const char *name, size_t length, int *group,
                                 kdk_dimension *dimension);
/* length^L · time^T. It takes products alone, which have the same bits everywhere. */
double kdki_factor(kdk_dimension dimension, double length, double time);

static inline bool is_dimensionless(const kdk_plugin *law)
{
    return strcmp(law->units, KDK_NO_DIMENSIONS) == 0;
}

static inline bool has_units(const kdk_plugin *law)
{
    return *law->units && !is_dimensionless(law);
}
