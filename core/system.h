/* What a system holds. */
#ifndef KICKDRIFT_SYSTEM_H
#define KICKDRIFT_SYSTEM_H

#include "clock.h"
#include "force.h"
#include "memory.h"
#include "methods.h"
#include "pool.h"
#include "simd/float_mode.h"
#include "values.h"

#include <stdatomic.h>

enum { MAX_TERMS = 64, NO_COLUMN = -1 };

/* The state is `dimension` rows of each part. Only compensated precision has the last two. */
typedef enum { PART_X, PART_V, PART_X_LOW, PART_V_LOW, PART_COUNT } state_part;

/* A force with its arguments. */
typedef struct {
    kdk_force *force;
    double values[KDK_MAX_PARAMETERS];
    int columns[KDK_MAX_PARAMETERS];
} term;

typedef struct {
    char *name;
    double *values;
} column;

typedef struct {
    const method *method;
    const backend *backend;
    int threads;
    double inner_radius, outer_radius; /* 0 and infinity stop nothing */
    wall walls[KDK_MAX_DIMENSION];
    double tolerance;
    int halvings;
} settings;

/* Per-body arrays of doubles that exist only once they are needed. */
enum { STOP_TIME, ERROR_ESTIMATE, TAKEN_DT, EXTRA_COUNT };

struct kdk_system {
    size_t count;
    int dimension;
    kdk_precision precision;
    size_t width;

    char *state;
    size_t stride;
    int row_count;
    uint8_t *status; /* never KDK_BODY_NONFINITE, which is read off the state */
    void *tracked[TRACK_COUNT];
    double *extras[EXTRA_COUNT];

    body_clock clock;
    body_clock *clocks; /* if not NULL, these replace it */
    double landed_at;   /* the target that the clocks have just reached to rounding, or NaN */

    term *terms[MAX_TERMS];
    size_t term_count;
    column *columns;
    int column_count;
    settings settings;

    int64_t steps;
    double body_steps;
    int threads_used;

    kdk_observer *observer;
    void *observer_context;
    atomic_bool cancelled;
    struct plan *plan; /* NULL until prepared, and after any change that it depends on */
    pool *pool;
};

static inline void *row_at(const kdk_system *system, int row)
{
    return system->state + (size_t)row * system->stride;
}

static inline void *part_row(const kdk_system *system, state_part part, int axis)
{
    return row_at(system, (int)part * system->dimension + axis);
}

static inline body_clock clock_of(const kdk_system *system, size_t body)
{
    return system->clocks ? system->clocks[body] : system->clock;
}

static inline bool is_stopped(const kdk_system *system, size_t body)
{
    return system->status[body] == KDK_BODY_ESCAPED || system->status[body] == KDK_BODY_COLLIDED;
}

/* system.c */

/* A system of some of the bodies (all, if `bodies` is NULL) under the same forces, in any precision.
 * It has their states, clocks and columns, but no tracking, stops, walls or tolerance. */
kdk_status kdki_select(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count,
                       kdk_precision precision);
/* The same in the system's own precision, with everything. */
kdk_status kdki_select_whole(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count);
/* Copies state, status, tracked quantities and extras between systems that have the same arrays. */
void kdki_copy_body(kdk_system *to, size_t to_body, const kdk_system *from, size_t from_body);
/* Makes an array if it is not there yet. */
kdk_status kdki_need_extra(kdk_system *system, int extra);
kdk_status kdki_need_clocks(kdk_system *system);
kdk_status kdki_check_bodies(const kdk_system *system, size_t first, size_t count, const void *values);

/* fields.c */

/* One value of PART_X or PART_V, its low part included. */
double kdki_state_value(const kdk_system *system, state_part part, int axis, size_t body);
void kdki_set_state_value(kdk_system *system, state_part part, int axis, size_t body, double value);
kdk_body_status kdki_body_status(const kdk_system *system, size_t body);
double kdki_body_time(const kdk_system *system, size_t body);
/* The length of a body's x or v. */
double kdki_length(const kdk_system *system, state_part part, size_t body);

/* columns.c */

kdk_status kdki_find_column(const kdk_system *system, const char *name, int *index);
kdk_status kdki_add_column(kdk_system *system, const char *name);

/* terms.c */

/* The first term of a kind, or NULL. */
const term *kdki_term_of_kind(const kdk_system *system, kdk_law_kind kind);
/* The first force with a flag, or NULL. */
const kdk_force *kdki_force_with(const kdk_system *system, unsigned flag);
const kdk_force *kdki_force_without_potential(const kdk_system *system);

static inline double argument_of(const kdk_system *system, const term *term, size_t parameter, size_t body)
{
    int column = term->columns[parameter];
    return column == NO_COLUMN ? term->values[parameter] : system->columns[column].values[body];
}

/* compatibility.c: what is needed to evaluate the forces, and what more to step. */

kdk_status kdki_check_arguments(const kdk_system *system);
kdk_status kdki_check_stepping(const kdk_system *system);

/* probe.c */

/* Evaluates KDK_ACCELERATION_FIELD, KDK_RATE_FIELD, KDK_POTENTIAL_ENERGY or KDK_ENERGY. */
kdk_status kdki_probe(kdk_system *system, kdk_field field, size_t first, size_t count, double *values);

/* plan.c */

void kdki_discard_plan(kdk_system *system);

#endif
