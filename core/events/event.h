/* An event is a function of the state, a direction in which it passes zero, and an action. This is what a
 * watcher needs in order to have one, in the lanes of one variant. */
#pragma once

#include "core/events/events.h"
#include "core/state/box.h"
#include "core/state/events.h"
#include "core/tile/interval_lanes.h"

/* One vector of queued steps, each at some point inside. No body is in two of its lanes. */
typedef struct {
    tile *tile;          /* whose steps they are */
    const size_t *lanes; /* there */
    const lane_owner *owners;
    kdk_mask where;
    bool is_root;   /* or else the path breaks here, at a wall */
    step_end state; /* in the event's frame, at the start of these rows */
    kdk_wide time;
    kdk_real dt;
    kdk_real low, high; /* see `least` below */
} event_point;

typedef enum { RECORD, STOP, BOUNCE, WRAP } event_action;

typedef struct {
    event zero;
    const kdk_force *law; /* of a LAW_EVENT */
    int which;            /* of the user's */
    bool is_users;
    /* Its frame: inertial, unless it is the turning one or moves with a source or a force's centre. */
    bool turns, about_source;
    size_t source;
    const table *center;
    /* If `axes` is not 0, it is of one member of a joined body, as seen from another, or with −1 from the
     * origin. Their distance may be in a unit, or in the sum of their radii; two massless members are then
     * far apart. */
    int axes, member, other;
    double unit;
    bool is_in_radii;
    /* The direction is outward along the run, and a body that is outside has met it, crossing or not. */
    bool is_boundary;
    bool follows_run; /* the direction is not that of time */

    event_action action;
    void (*record)(void *context, const event_point *point);
    void *context;
    /* Optional: whether no lane's step can hold the event, which then needs no screening. */
    bool (*is_far)(void *context, size_t source, const interval *step);
    bool writes_no_lane;
    bool records_breaks; /* as well as roots */
    /* For the turning points of r² or an axis: rows with the least and the greatest size so far, or NULL. A
     * turn that cannot pass those may be skipped. So that it makes no difference whether it was, clamp its
     * value to the point's low and high. */
    void *const *least, *const *most;
    kdk_body_status status; /* for STOP */
    void *const *hit;       /* for STOP: a row that gets the source, or NULL */
    size_t former_sources;  /* before it, which keep their numbers */
    size_t spared;          /* 1 + a body that it does not stop, or 0 */
    double other_wall;      /* for WRAP */

    /* The search fills these in. */
    unsigned flag;
    void *const *records[2]; /* `least` and `most`, if a step's series bounds its turns in their place */
    bool adapts;             /* so that a step may be long */
    kdk_scalar parameters[KDK_MAX_PARAMETERS];
} bound_event;

KDK_INLINE int axes_of(const bound_event *event, int dimension)
{
    return HAS_ENSEMBLES && event->axes ? event->axes : dimension;
}

#define add_event VARIANT(kdki_add_event)
#define crossing_derivatives VARIANT(kdki_crossing_derivatives)
#define in_frame VARIANT(kdki_in_frame)

void add_event(event_search *self, bound_event event);
/* Those of the section's crossings at a point, in rows of one vector; NULL if the tile has none. For a close
 * approach, `source_a` is the source's acceleration, and else NULL. */
const tangent_set *crossing_derivatives(event_search *self, const event_point *point,
                                        const kdk_real *source_a);
/* An end of a step as the event sees it, in scratch that lasts until the next call. */
step_end in_frame(event_search *self, const bound_event *event, step_end state, kdk_operand time);

/* The section, or the event that stops bodies. */
KDK_INLINE bound_event users_event(const kdk_system *system, int which)
{
    return (bound_event){.zero = system->settings.events[which],
                         .law = system->settings.event_laws[which],
                         .which = which,
                         .is_users = true,
                         .turns = system->settings.frame_turns};
}

/* The low and the high wall of each axis in turn. */
KDK_INLINE bound_event wall_event(const box *limits, int side)
{
    const wall both = limits->walls[side / 2];
    return (bound_event){.zero = {.kind = COLUMN_EVENT,
                                  .variable = side / 2,
                                  .direction = side % 2 ? 1.0 : -1.0,
                                  .value = side % 2 ? both.high : both.low},
                         .is_boundary = true};
}

/* These read and write rows of the point's tile. */
KDK_INLINE kdk_real fetch(const event_point *point, const void *row)
{
#ifdef KDK_RECORDS
    return kdk_load(row, 0);
#else
    kdk_real value = kdk_splat(0);
    FOR_BITS(lane, point->where) value[lane] = ((const kdk_scalar *)row)[point->lanes[lane]];
    return value;
#endif
}

KDK_INLINE kdk_wide fetch_wide(const event_point *point, const double *row)
{
#ifdef KDK_RECORDS
    return load_wide(row, 0);
#else
    kdk_wide value = kdk_splat_wide(0);
    FOR_BITS(lane, point->where) value[lane] = row[point->lanes[lane]];
    return value;
#endif
}

KDK_INLINE void put(const event_point *point, kdk_mask where, void *row, kdk_real value)
{
#ifdef KDK_RECORDS
    store_if(where & point->where, row, 0, value);
#else
    FOR_BITS(lane, where & point->where)((kdk_scalar *)row)[point->lanes[lane]] = value[lane];
#endif
}

KDK_INLINE void put_wide(const event_point *point, kdk_mask where, double *row, kdk_wide value)
{
#ifdef KDK_RECORDS
    store_wide_if(where & point->where, row, 0, value);
#else
    FOR_BITS(lane, where & point->where) row[point->lanes[lane]] = value[lane];
#endif
}
