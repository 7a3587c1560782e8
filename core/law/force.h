/* A checked copy of a plugin's descriptor. A force never changes, so systems and threads share it. */
#pragma once

#include "core/base/backend.h"
#include "core/law/table.h"

#include <limits.h>

/* The parameters that every force has after its law's. */
enum { PATTERN_SPEED, TILT_NODE, TILT_ANGLE, TILT_SPIN, PLACING_PARAMETERS };
enum { MAX_ARGUMENTS = KDK_MAX_PARAMETERS + PLACING_PARAMETERS };

struct kdk_force {
    kdk_plugin plugin;
    kdk_parameter parameters[MAX_ARGUMENTS]; /* the law's, then those that place it */
    kdk_table_spec tables[KDK_MAX_TABLES];
    table *own_tables[KDK_MAX_TABLES]; /* those that the plugin brings */
    /* By backend, then float32 and float64. evaluate is NULL where the plugin lacks them. */
    kdk_kernels kernels[BACKEND_COUNT][2];
    const kdk_kernels *present[2 * BACKEND_COUNT];
    double length, time; /* the units of the plugin's own tables, measured in the force's */
    char path[PATH_MAX]; /* empty unless loaded */
    kdk_callback *callback;
    void *callback_context;
    struct formula *formula; /* or NULL */
    bool has_pieces;         /* it is a formula, built or not, whose potential could jump */
    bool has_breaks;         /* it is an event with a divisor or an angle, and no pieces */
    bool is_interpreted;     /* its kernels need programs: see graphs.h */
    bool calls_libm;         /* it is a plugin that needs SLEEF, and was built without */
    float series_cost;       /* see core/graph/series.h */
    /* A conversion copies all above, and holds the original, into which that points. */
    atomic_size_t holders;
    void *library;
    kdk_force *original;
    char *converted_units;
};

/* Allows NULL. The last holder to call kdk_force_close frees the force. */
kdk_force *kdki_hold_force(const kdk_force *force);
/* The widest backend, no wider than `limit`, for which the force has kernels. */
const backend *kdki_force_backend(const kdk_force *force, const backend *limit);

static inline const kdk_kernels *kernels_of(const kdk_force *force, const backend *backend, size_t width)
{
    return &force->kernels[backend->id][width == sizeof(double)];
}
