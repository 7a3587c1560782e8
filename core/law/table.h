/* Values on a grid, ready for lookups: a law's table, the path of its centre, or a parameter in time.
 * A table never changes, so systems and threads share it. */
#pragma once

#include "core/law/form.h"

#include <kickdrift/lookup.h>
#include <stdatomic.h>

/* One cell of a spline with up to four values, by power of the fraction of the cell. */
typedef struct {
    kdk_stored_quad power[4];
} cubic_piece;

/* What an axis of a law's table measures, by its name. The first three are the axes of space. */
typedef enum { ALONG_X, ALONG_Y, ALONG_Z, FROM_AXIS, FROM_CENTER, IN_TIME, OTHER_AXIS } axis_kind;

typedef struct {
    kdk_lookup lookup;
    axis_kind axis_kinds[KDK_MAX_TABLE_AXES];
    double *strides[KDK_MAX_TABLE_AXES]; /* see strides.h */
    /* Of a table in time: */
    cubic_piece *pieces;
    double least;             /* of its first value, at its points */
    double swing, swing_time; /* how far a spline would stray from the points; 0 if it is a spline */
    bool is_point;            /* a centre that stays put, at all times */
    uint64_t checksum;        /* of its coordinates and values, however they were stored */
    char *origin;
    atomic_size_t holders;
} table;

/* Checks and copies the arrays of a matched form. */
kdk_status kdki_make_table(table **made, const table_form *form, const kdk_data *data);
/* Calls `visit` with each block of numbers that a lookup may read. */
void kdki_visit_table(const table *table, void (*visit)(void *context, const void *start, size_t size),
                      void *context);
/* Both allow NULL. The last holder to drop a table frees it. */
table *kdki_hold_table(table *table);
void kdki_drop_table(table *table);
