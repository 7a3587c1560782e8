/* What stepping needs, worked out and allocated once, so that a step can neither fail nor waste time. */
#ifndef KICKDRIFT_PLAN_H
#define KICKDRIFT_PLAN_H

#include "system.h"

typedef struct {
    const term *term;
    const kdk_kernels *kernels;
} planned_term;

/* The bodies that others feel. They are stepped first, as one tile, and leave their positions at every force
 * evaluation of the stretch in a record, which the other tiles replay. */
typedef struct {
    const term *term; /* NULL without a force between bodies */
    size_t count;
    size_t *bodies;
    struct tile *tile;
    void *strength, *zeros;
    char *record; /* NULL if every body is a source */
    size_t row_bytes;
} source_set;

typedef struct plan {
    const lane_kernels *lanes;
    scheme scheme;
    planned_term terms[MAX_TERMS]; /* those that sum to dv/dt, then the kinetic rule if there is one */
    size_t force_count, term_count;
    bool first_order, has_fields, reads_time;
    bool fuses;   /* the last force can carry out a whole stage */
    bool repeats; /* and steps are one stage each, all alike, so that one call can take many */
    bool tracks_extremes, has_stops, has_walls;
    bool watches; /* something looks at the bodies after every step */
    source_set sources;

    size_t tile_size;
    double calls_in_step, calls_at_end; /* of the forces' kernels, on one tile */
    int thread_limit;
    int tile_count; /* one for each thread that can have work */
    struct tile *tiles[KDK_MAX_THREADS];
    double cost_of_step;              /* in evaluations of one force on one body */
    double stretch_steps, most_steps; /* the present length of a stretch, and its limit */
} plan;

/* Plans for evaluating the forces; kdk_system_prepare also checks that the system can be stepped. */
kdk_status kdki_make_plan(kdk_system *system);

static inline bool is_source(const kdk_system *system, const term *pair, size_t body)
{
    return pair && argument_of(system, pair, 0, body) != 0;
}

/* Below this many evaluations, waking a thread costs more than it saves. */
#define WORTH_A_THREAD 1e5

#endif
