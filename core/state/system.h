/* What a system holds. The layers above reach their own arrays through the registry. */
#pragma once

#include "core/base/memory.h"
#include "core/base/pool.h"
#include "core/base/values.h"
#include "core/base/warnings.h"
#include "core/law/terms.h"
#include "core/state/arrays.h"
#include "core/state/clock.h"
#include "core/state/crossings.h"
#include "core/state/settings.h"
#include "simd/float_mode.h"

#include <kickdrift/private.h>
#include <stdatomic.h>

#ifdef __wasm__
enum { HAS_ENSEMBLES = 0 };
#else
enum { HAS_ENSEMBLES = 1 };
#endif

/* For a system that is destroyed when its block ends. */
#define TEMPORARY __attribute__((cleanup(destroy_temporary)))

static inline void destroy_temporary(kdk_system **system)
{
    kdk_system_destroy(*system);
}

/* Lets a temporary system outlive its block. */
static inline kdk_system *keep_temporary(kdk_system **temporary)
{
    kdk_system *kept = *temporary;
    *temporary = NULL;
    return kept;
}

/* The state is `dimension` rows of each part. Only compensated precision has the last two. */
typedef enum { PART_X, PART_V, PART_X_LOW, PART_V_LOW, PART_COUNT } state_part;

/* The places of the arrays that every system lists. All but the first two have data only once they are
 * needed. */
enum {
    STATE,
    STATUSES, /* never KDK_BODY_NONFINITE, which is read off the state */
    CLOCKS,   /* these replace the shared clock */
    STOP_TIMES,
    ENDS, /* these replace the shared end */
    ROUGHNESS,
    NEXT_MEMBERS, /* see members.h */
    OWN_ARRAYS
};

/* The rows of ROUGHNESS, by which a fixed step is judged: sums of |a| and of its change from step to step
 * over about so many steps, the greatest that they have been, and the axes of the last a. */
enum { RECENT_SIZE, RECENT_CHANGE, PEAK_SIZE, PEAK_CHANGE, LAST_A };
enum { ROUGHNESS_STEPS = 4 };

typedef struct {
    int64_t steps;
    double body_steps;
    int threads_used;
    bool drops_a;           /* the last stretch did not end with every acceleration */
    bool lost_input;        /* a position or velocity that was set is too small for float32 */
    double next_inspection; /* the body steps after which the precision is checked again */
} tally;

/* Zeros, unless each body stands for a system of an ensemble: see core/engine/joined_system.h. */
typedef struct {
    int members;
    bool has_planets;     /* they may be a star and its planets, under a fixed step */
    bool is_isolated;     /* only the pair law acts */
    size_t own_values;    /* the force's first parameters, which differ among members */
    uint64_t shared_hash; /* of the values of all other parameters */
} joined_bodies;

/* What a sample was taken from. */
typedef struct {
    const kdk_system *from;
    uint64_t edits;
} sampled;

/* Bodies on a device that are newer than the arrays. */
typedef struct device_copy {
    kdk_status (*download)(struct device_copy *copy);
} device_copy;

struct kdk_system {
    size_t count;
    int dimension;
    kdk_precision precision;
    size_t width;
    joined_bodies joined;

    array_list arrays;
    body_clock clock;
    bool has_dt; /* one was given, and not just chosen by adaptive steps */
    term_list terms;
    settings settings;
    uint64_t revision;            /* goes up with every change that a plan depends on */
    uint64_t edits;               /* and this with those, and with the host's changes to bodies and values */
    uint64_t accelerations_as_of; /* the edit for which kept accelerations hold, or 0 */
    uint64_t roughness_as_of;     /* likewise */
    size_t unchecked[2];          /* between these bodies, columns may be out of their parameters' ranges */

    tally tally;
    crossing_list crossings;
    warning_list warnings;
    name_list layout; /* of its records, as last asked for */

    kdk_observer *observer;
    void *observer_context;
    atomic_bool cancelled;
    pool *pool;
    kdk_sharing sharing;
    void *tree; /* the memory of tree-gravity, which queries share with the plan */
    size_t tree_bytes;
    /* The run layer's, which also says how to free them. */
    struct plan *plan;
    struct dense_sampler *sampler;
    void (*free_plan)(kdk_system *system), (*free_sampler)(kdk_system *system);
    sampled sampled;
    struct analyzed *analyzed; /* the query layer's, in one allocation; or NULL */
    device_copy *device_copy;  /* or NULL */
};

kdk_status kdki_check_bodies(const kdk_system *system, size_t first, size_t count, const void *values);
/* Frees a block of malloc's that starts with the count of its holders, if this was the last. Allows NULL. */
void kdki_drop_shared(void *block);
/* Gives data to CLOCKS, STOP_TIMES or ENDS. */
kdk_status kdki_need_own_array(kdk_system *system, int place);

/* Call before reading bodies in a way that an observer may. */
static inline kdk_status download_bodies(const kdk_system *system)
{
    return system->device_copy ? system->device_copy->download(system->device_copy) : KDK_OK;
}

static inline void revise(kdk_system *system)
{
    system->revision++;
    system->edits++;
}

/* Notes a change that needs no new plan. */
static inline void edit(kdk_system *system)
{
    system->edits++;
}

/* Notes a change, if it was made. */
static inline kdk_status revised(kdk_system *system, kdk_status status)
{
    if (!status) revise(system);
    return status;
}

static inline int state_rows(const kdk_system *system)
{
    return system->arrays.at[STATE].rows;
}

static inline void *row_at(const kdk_system *system, int row)
{
    return array_row(&system->arrays.at[STATE], row);
}

static inline void *part_row(const kdk_system *system, state_part part, int axis)
{
    return row_at(system, (int)part * system->dimension + axis);
}

static inline uint8_t *statuses_of(const kdk_system *system)
{
    return (uint8_t *)system->arrays.at[STATUSES].data;
}

static inline body_clock *clocks_of(const kdk_system *system)
{
    return (body_clock *)system->arrays.at[CLOCKS].data;
}

static inline double *stop_times_of(const kdk_system *system)
{
    return (double *)system->arrays.at[STOP_TIMES].data;
}

static inline body_clock clock_of(const kdk_system *system, size_t body)
{
    return clocks_of(system) ? clocks_of(system)[body] : system->clock;
}

static inline bool is_stop(int status)
{
    return status == KDK_BODY_ESCAPED || status == KDK_BODY_COLLIDED || status == KDK_BODY_STOPPED ||
           status > KDK_BODY_OUTSIDE;
}

/* Gives a body a stop or a doubt, and keeps any of the other kind that it has. Its first doubt stays. */
static inline void add_status(const kdk_system *system, size_t body, int added)
{
    uint8_t *status = &statuses_of(system)[body];
    const int doubt = kdk_body_doubt(kdk_body_doubt(*status) ? *status : added);
    const int rest = kdk_body_without_doubt(kdk_body_doubt(added) ? *status : added);
    const int stop = rest == KDK_BODY_STOPPED ? 3 : is_stop(rest) ? rest - KDK_BODY_NONFINITE : 0;
    *status = (uint8_t)(doubt && (stop || rest == KDK_BODY_OK) ? doubt + 3 * stop : rest);
}

static inline bool is_stopped(const kdk_system *system, size_t body)
{
    return is_stop(statuses_of(system)[body]);
}

/* A browser has no ensembles, and its build drops all that depends on these two. */
static inline bool is_ensemble(const kdk_system *system)
{
    return HAS_ENSEMBLES && system->arrays.at[NEXT_MEMBERS].data;
}

static inline int members_in(const kdk_system *system)
{
    return HAS_ENSEMBLES ? system->joined.members : 0;
}

/* Of one member of a joined body, or else of a body. */
static inline int member_axes(const kdk_system *system)
{
    return members_in(system) ? system->dimension / members_in(system) : system->dimension;
}

/* The force between bodies, or NULL. */
static inline const term *pair_law_of(const kdk_system *system)
{
    return kdki_term_of_kind(&system->terms, KDK_LAW_PAIR);
}

/* The same if it has sources that all bodies feel, as an ensemble's has not. */
static inline const term *pair_term(const kdk_system *system)
{
    return is_ensemble(system) ? NULL : pair_law_of(system);
}

enum { TREE_SOFTENING = 1, TREE_ACCURACY };

/* With an accuracy of 0, which only the library gives it, the law is summed as any other. */
static inline bool has_tree(const kdk_system *system)
{
#ifdef __wasm__
    return false; /* and so its code is left out */
#else
    const term *pair = pair_term(system);
    return is_law(pair, KDK_TREE_LAW) && pair->values[TREE_ACCURACY] != 0;
#endif
}

/* A value as the lanes will hold it. */
static inline double in_lanes(const kdk_system *system, double value)
{
    return system->width == sizeof(float) ? (float)value : value;
}
