/* A system's forces, bound to the kernels of its backend and width. */
#ifndef KICKDRIFT_TILE_LAWS_H
#define KICKDRIFT_TILE_LAWS_H

#include "core/law/changes.h"
#include "core/state/forces.h"
#include "core/tile/kernels.h"

typedef struct {
    const term *term;
    const kdk_kernels *kernels;
    const kdk_lookup *tables[KDK_MAX_TABLES];
    bool changes; /* moves, turns, or has a parameter that follows a table */
} bound_term;

/* The bodies that others feel. They are stepped first, as one tile, and leave their positions at every force
 * evaluation of the stretch in a trail, which the other tiles replay. */
typedef struct {
    const term *term; /* NULL without a force between bodies */
    size_t count;
    size_t *bodies;
    void *strength, *zeros;
    char *trail; /* NULL if every body is a source */
    size_t row_bytes;
} source_set;

typedef struct {
    const row_kernels *kernels;
    bound_term terms[MAX_TERMS]; /* those that sum to dv/dt, then the kinetic rule if there is one */
    size_t force_count, term_count;
    bool first_order, has_fields, reads_time, places_terms;
    bool minds_stray_lanes; /* a callback would see a stopped body, or a table warn of it */
    bool fuses;             /* the last force can carry out a whole stage */
    source_set sources;
    double most_steps; /* that the sources' trail has room for */
    int thread_limit;
} law_set;

/* Fills a zeroed set, for steps of so many evaluations. Free it even after a failure. */
kdk_status kdki_bind_laws(law_set *laws, const kdk_system *system, const row_kernels *kernels,
                          int evaluations);
void kdki_free_laws(law_set *laws);

static inline bool has_kinetic_rule(const law_set *laws)
{
    return laws->term_count > laws->force_count;
}

/* Below this many evaluations, waking a thread costs more than it saves. */
#define WORTH_A_THREAD 1e5

#endif
