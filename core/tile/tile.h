/* A tile is the few hundred bodies that one thread takes through a whole stretch, with its scratch rows.
 * It works in place on the system's arrays or, where some bodies drop out or are left out, on gathered
 * copies. */
#pragma once

#include "core/tile/frozen.h"
#include "core/tile/tangent_rows.h"

/* A row for each axis. */
typedef void *axes[KDK_MAX_DIMENSION];

typedef struct {
    size_t body;
    step_range range;
} lane_owner;

typedef union {
    float float32;
    double float64;
} lane_value;

/* A term's parameters for the tile's bodies. */
typedef struct {
    kdk_operand lanes[MAX_ARGUMENTS + 1], exact[MAX_ARGUMENTS + 1]; /* the last is ANGLE_ARGUMENT */
    lane_value shared[MAX_ARGUMENTS];
    double followed[MAX_ARGUMENTS + 1]; /* the shared values of those that follow tables */
    bool any_per_body;
    uint64_t as_of; /* the edit for which they hold whatever the bodies, or 0 */
} arguments;

/* A row of a CARRIED array: in the system, and the tile's room for a gathered copy. */
typedef struct {
    char *home;
    void *own;
    size_t item_size;
} carried_row;

/* Rows of one item size. While they are only being counted there is no memory yet. */
typedef struct {
    char *memory;
    size_t count, stride, item_size;
} row_block;

/* The next tile's rows. Each call of a kernel prefetches one of 2^shift parts, until all are done. */
typedef struct {
    void *rows[2 * KDK_MAX_DIMENSION];
    size_t count, first, shift;
} prefetch;

enum { PLUGINS_MARK = 1 }; /* for KDK_BODY_OUTSIDE; any other mark is a status */

/* How a tile sees the sources: see sources.h. */
typedef struct {
    size_t log_cursor; /* entries of the stage log, in this stretch */
    bool reads_ephemeris, borrows_sources;
    bool is_private;  /* these evaluations are no part of the run, so the sources do not pass them on */
    bool skips_star;  /* the first source neither pulls nor is pulled */
    bool is_repeated; /* this evaluation was the last of the step before, but for v */
    /* Evaluations put a body's first doubt in the row `marks`, unless that is NULL. It is one of these two:
     * the doubts that the bodies are to get, or those of steps that may not count. */
    void *marks, *marked, *trial_marks;
    void *reaches2[3];
    double *pieces, *x[3 * SOURCES_IN_QUERY], *v[3];
} source_view;

typedef struct tile {
    kdk_system *system;
    const law_set *laws;
    size_t count, first; /* in place, the bodies are those from `first` on */
    bool gathered, holds_sources;
    frozen_set frozen; /* stopped bodies that have a lane */

    size_t carried_count;
    carried_row *carried;
    void **rows; /* those rows as the tile sees them now, the state's first */
    void **x, **v, **x_low, **v_low;

    step_range range;   /* of every body, unless the system has a clock for each */
    lane_owner *owners; /* filled in if the tile is gathered or has a clock for each body */
    kdk_operand time;
    double shared_time;
    /* With given paths: what rounding took from each lane's time, and what paths.h keeps. */
    double *time_rests;
    struct path_view *paths;
    /* While it is recorded, this takes the place of the bodies' clocks. */
    void (*tell_time)(double step, double fraction, double *times);

    axes a, rate;
    void *magnetic[3], *energy;
    local_rows local;       /* if a term moves or turns */
    tangent_rows *tangents; /* NULL unless the laws have Jacobians */
    bool a_is_current;
    bool drops_a;           /* some bodies of this stretch have left without their accelerations */
    void *const *kept_a;    /* carried rows that serve as `a` and outlast the stretch, or NULL */
    void *const *roughness; /* its carried rows, or NULL */
    size_t nan_free;        /* leading bodies that the last fused stage found no NaN in */
    source_view view;
    crossing_list crossings;
    struct touch_set *touches; /* if its sources have radii, and else NULL */
    kdk_system *pool_owner;    /* whose threads evaluate the sources' tile */
    prefetch upcoming;
    double body_steps;
    const char *warning; /* for the system, once the threads are done */

    row_block lane_rows, double_rows, scratch_rows;
    arguments arguments[];
} tile;

/* The accelerations that a host has allowed to be kept between calls. */
extern const array_spec kdki_accelerations;

/* Takes the scratch rows that a tile's user needs. It is called twice: to count them, and to keep them. */
typedef void tile_layout(tile *tile, void *context);

/* `lay_out` may be NULL. Gives NULL without memory. */
tile *kdki_tile_create(kdk_system *system, const law_set *laws, size_t capacity, tile_layout *lay_out,
                       void *context);
/* A tile on which another's steps are taken again, each lane at a time of its own. It has no bodies' rows. */
tile *kdki_tile_create_aside(const tile *other, size_t capacity, tile_layout *lay_out, void *context);
/* Gives that one the parameters of the owners that have been named. */
void kdki_tile_borrow(tile *aside, const tile *other, size_t count);
void kdki_tile_destroy(tile *tile);

/* For a tile_layout: scratch that moves with its lane. */
void kdki_take_rows(tile *tile, void **rows, int count);
double *kdki_take_double_row(tile *tile);
void kdki_take_tangents(tile *tile, tangent_set *set, int count);
jacobian_rows kdki_take_jacobian(tile *tile, const jacobian *matrix);
/* The first of so many rows of lanes, scratch_rows.stride apart, which stay behind when a lane moves. */
void *kdki_take_scratch(tile *tile, size_t count);
/* Such rows by their pointers. They serve for what need not outlast a step and the look at it. */
void kdki_take_step_rows(tile *tile, void **rows, int count);
/* Where the tile keeps its pointers to a CARRIED array's rows; NULL if that array is not in use. */
void *const *kdki_carried(const tile *tile, const char *name);

/* Takes up those of the bodies from `first` on that move and are no sources. */
void kdki_tile_load(tile *tile, size_t first, size_t count, const stretch *stretch);
void kdki_tile_load_sources(tile *tile, kdk_system *pool_owner, const stretch *stretch);
/* Has the kernels prefetch the tile that starts at `first`, spread over so many of their calls. */
void kdki_tile_expect(tile *tile, size_t first, double calls);
/* Takes up consecutive bodies in place, all of them, for no steps. */
void kdki_tile_view(tile *tile, size_t first, size_t count);
/* Takes up one more body for each owner that has been named past its count. */
void kdki_tile_add(tile *tile, size_t count);
/* These take lanes in rising order. The first writes their bodies into the tile's system, or into a copy of
 * it. The second gives their places to the last lanes. */
void kdki_tile_put(tile *tile, const size_t *lanes, size_t count, const kdk_system *to);
void kdki_tile_drop(tile *tile, const size_t *lanes, size_t count);
/* Writes those lanes of scratch rows into an array that has as many. */
void kdki_tile_scatter(const tile *tile, const size_t *lanes, size_t count, void *const *rows,
                       const body_array *to);
/* Hands back all that are left. */
void kdki_tile_store(tile *tile);

/* Some consecutive lanes, of which the first begins a vector. */
typedef struct {
    size_t first, count;
} lane_range;

static inline lane_range all_lanes(const tile *tile)
{
    return (lane_range){0, tile->count};
}

static inline kdk_operand operand_from(kdk_operand operand, size_t first, size_t size)
{
    return operand.per_body ? (kdk_operand){(const char *)operand.values + first * size, true} : operand;
}

/* These two are rows of a joined body's parameters: see core/law/joined_force.h. */
static inline const void *strength_of_member(const tile *tile, int member)
{
    return tile->arguments->lanes[member].values;
}

static inline const void *radius_of_member(const tile *tile, int member)
{
    return strength_of_member(tile, members_in(tile->system) + member);
}

/* Of the rows of x and v, which have `all` axes each, takes so many from `first` on. */
static inline void rows_of_member(void *const *rows, int first, int axes, int all, void **own)
{
    for (int k = 0; k < 2 * axes; k++) own[k] = rows[k / axes * all + first + k % axes];
}

/* The sources feel each other directly. */
static inline void hold_sources(tile *tile, bool holds)
{
    tile->holds_sources = holds;
    tile->view.reads_ephemeris = !holds && tile->laws->sources.ephemeris && !tile->laws->steps_together;
}

static inline bool is_prefetching(const tile *tile)
{
    return tile->upcoming.count && tile->upcoming.first < tile->count;
}

static inline size_t body_at(const tile *tile, size_t lane)
{
    return tile->gathered ? tile->owners[lane].body : tile->first + lane;
}

static inline step_range step_range_at(const tile *tile, size_t lane)
{
    return clocks_of(tile->system) ? tile->owners[lane].range : tile->range;
}
