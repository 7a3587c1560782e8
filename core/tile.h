/* A tile is the few hundred bodies that one thread takes through a whole stretch, with its scratch rows.
 * It works in place on the system's arrays or, where some bodies drop out or are left out, on gathered
 * copies. */
#ifndef KICKDRIFT_TILE_H
#define KICKDRIFT_TILE_H

#include "plan.h"

typedef void *axes[KDK_MAX_DIMENSION];

typedef struct {
    size_t body;
    leg leg;
} lane_owner;

typedef union {
    float float32;
    double float64;
} lane_value;

/* A term's parameters for the tile's bodies. */
typedef struct {
    kdk_operand lanes[KDK_MAX_PARAMETERS], exact[KDK_MAX_PARAMETERS];
    lane_value shared[KDK_MAX_PARAMETERS];
    bool any_per_body;
} arguments;

typedef struct tile {
    kdk_system *system;
    const plan *plan;
    size_t count;
    bool gathered;
    void *rows[PART_COUNT * KDK_MAX_DIMENSION]; /* the state, in the system's order */
    void **x, **v, **x_low, **v_low;
    void *tracked[TRACK_COUNT];

    /* The next tile's rows. Each call of a kernel prefetches one of 2^shift parts, until all are done. */
    void *upcoming[2 * KDK_MAX_DIMENSION];
    size_t upcoming_count, upcoming_first, upcoming_shift;

    leg leg;            /* of every body, unless the system has a clock for each */
    lane_owner *owners; /* filled in if the tile is gathered or has a clock for each body */
    kdk_operand coefficients[MAX_COEFFICIENTS];
    lane_value shared_coefficients[MAX_COEFFICIENTS];
    double scaled_dt; /* what the shared coefficients were computed for */
    kdk_operand time;
    double shared_time;

    axes a, rate, trial_x, trial_v, sum_x, sum_v;
    bool a_is_current;
    size_t nan_free; /* leading bodies that the last fused stage found no NaN in */
    void *magnetic[3], *energy, *last[LAST_COUNT];
    stop_hit *hits;
    size_t evaluations;     /* of the force between bodies, in this stretch */
    kdk_system *pool_owner; /* whose threads evaluate the sources' tile */
    double body_steps;

    /* All scratch rows, the gathered state's first. */
    char *lane_rows, *double_rows;
    size_t lane_row_count, double_row_count, lane_stride, double_stride;
    void *own_tracked[TRACK_COUNT];
    arguments arguments[];
} tile;

static inline bool holds_sources(const tile *tile)
{
    return tile == tile->plan->sources.tile;
}

static inline bool is_prefetching(const tile *tile)
{
    return tile->upcoming_count && tile->upcoming_first < tile->count;
}

static inline leg leg_at(const tile *tile, size_t lane)
{
    return tile->system->clocks ? tile->owners[lane].leg : tile->leg;
}

/* tile.c */

tile *kdki_tile_create(kdk_system *system, size_t capacity);
void kdki_tile_destroy(tile *tile);
/* Takes up those of the bodies from `first` on that move and are no sources. */
void kdki_tile_load(tile *tile, size_t first, size_t count, const stretch *stretch);
/* Has the kernels of this stretch prefetch the tile that starts at `first`. */
void kdki_tile_expect(tile *tile, size_t first, const stretch *stretch);
void kdki_tile_load_sources(tile *tile, kdk_system *pool_owner, const stretch *stretch);
/* Hands one gathered body back to the system, and moves the last lane into its place. */
void kdki_tile_retire(tile *tile, size_t lane);
/* Hands back all that are left. */
void kdki_tile_store(tile *tile);

/* evaluate.c */

/* Sets the time that the laws see: `share` of the way through a step of the stretch. */
void kdki_set_stage_time(tile *tile, double step, double share);
/* Fills tile->a, and tile->magnetic, with the sum of the forces at x and v. */
void kdki_sum_forces(tile *tile, void *const *x, void *const *v);
/* The same with the magnetic force added: dv/dt. */
void kdki_accelerate(tile *tile, void *const *x, void *const *v);
/* Carries out a stage in the last force's own loop. */
void kdki_fused_stage(tile *tile, const kdk_stage *stage);
/* dx/dt: v itself, or what the kinetic rule makes of it. */
void *const *kdki_velocity_rate(tile *tile, void *const *v);
/* Fills tile->energy. */
void kdki_sum_energy(tile *tile, bool with_kinetic);

/* engine.c */

/* Takes steps first … first + count − 1 of the stretch. */
void kdki_take_steps(tile *tile, int64_t first, int64_t count);

/* watch.c */

/* Takes a loaded tile through its stretch, and stores it. */
void kdki_tile_run(tile *tile);

#endif
