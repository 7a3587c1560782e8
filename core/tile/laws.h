/* A system's forces, bound to the kernels of its backend and width. */
#pragma once

#include "core/law/changes.h"
#include "core/law/graphs.h"
#include "core/law/turning.h"
#include "core/state/forces.h"
#include "core/tile/kernels.h"

enum { MOST_STEPS_IN_STRETCH = 1 << 30 }; /* a GPU counts them in 32 bits */
#define NO_STAR SIZE_MAX

typedef struct {
    const term *term;
    bound_law law;
    bound_law features; /* if they are wanted: see core/law/graphs.h */
    const kdk_lookup *tables[KDK_MAX_TABLES];
    bool changes;        /* a parameter may follow a table */
    bool is_placed;      /* it has a centre, turns or is tilted */
    const table *center; /* its own, or that of the star that it acts about; or NULL */
    size_t star;         /* the source that it acts about, or NO_STAR */
} bound_term;

/* The bodies that others feel. They are stepped first, as one tile, and leave their positions at every force
 * evaluation of the stretch in a stage log, which the other tiles replay. Whoever needs them at other times
 * than those reads the ephemeris. */
typedef struct {
    const term *term; /* NULL without a force between bodies */
    bool is_tree;     /* then the list has all bodies that move: see tree_force.h */
    size_t count;
    size_t *bodies;
    void *strength, *zeros;
    void *starless;  /* the strengths, with 0 for the first */
    char *stage_log; /* NULL if every body is a source, or with adaptive steps */
    size_t row_bytes, log_bytes;
    size_t log_entries;   /* entries of the stage log that one sum of the forces takes */
    ephemeris *ephemeris; /* NULL unless it is needed */
    /* If they are a star and planets: how near to each is an encounter, as a part of its distance from the
     * star, which is a source or else SIZE_MAX for kepler's centre. Otherwise NULL. */
    double *reaches, star_gm;
    size_t star;
} source_set;

typedef struct {
    const row_kernels *kernels;
    bound_term terms[MAX_TERMS]; /* those that sum to dv/dt, then the kinetic rule if there is one */
    bound_law events[USER_EVENTS];
    size_t force_count, term_count;
    bool first_order, has_fields, reads_time, reads_tables, places_terms;
    bool minds_stray_lanes; /* a callback would see a stopped body */
    bool steps_together;    /* all bodies take the sources' own steps */
    bool fuses;             /* the last force can carry out a whole stage */
    turning turning;
    struct jacobian_set *jacobians; /* or NULL: see jacobians.h */
    void (*free_jacobians)(struct jacobian_set *own);
    source_set sources;
    struct equations *equations;  /* for Taylor steps, or NULL; the plan frees them */
    const struct path_set *paths; /* of the sources whose paths are given, or NULL */
    double most_steps;            /* that the sources' stage log has room for */
    int thread_limit;
    bool is_for_device;            /* its tiles only take bodies to a GPU and back */
    struct kdk_recorder *recorder; /* if the kernels are those that record */
} law_set;

/* What a stepper asks of the stage log: sums of the forces in a step and in its setting out, and other
 * entries for each. Adaptive steps have no stage log, and ask for none. */
typedef struct {
    int in_step, at_start, beside;
} stage_log_use;

/* Fills a zeroed set. Free it even after a failure. */
kdk_status kdki_bind_laws(law_set *laws, const kdk_system *system, const row_kernels *kernels,
                          stage_log_use use);
/* Has the sources, if there are any, keep an ephemeris. */
kdk_status kdki_keep_ephemeris(law_set *laws);
/* Lets the forces bound adaptive steps by their graphs. */
kdk_status kdki_watch_features(law_set *laws, const kdk_system *system);
void kdki_free_laws(law_set *laws);

/* Whether there are bodies for other tiles than the sources'. */
static inline bool has_other_tiles(const law_set *laws, const kdk_system *system)
{
    return laws->sources.count < system->count && !laws->sources.is_tree;
}

static inline bool has_kinetic_rule(const law_set *laws)
{
    return laws->term_count > laws->force_count;
}

/* Whether dx/dt is something other than v. */
static inline bool has_own_rate(const law_set *laws)
{
    return laws->first_order || has_kinetic_rule(laws);
}

/* Below this many evaluations, waking a thread costs more than it saves. */
#define WORTH_A_THREAD 1e5
