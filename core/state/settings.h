/* How a system is to be stepped. */
#pragma once

#include "core/law/analysis_file.h"
#include "core/law/event.h"

typedef enum { NO_WALL, WALL_PERIODIC, WALL_REFLECT, WALL_ABSORB } wall_kind;

typedef struct {
    uint64_t kind; /* a wall_kind */
    double low, high;
} wall;

typedef struct {
    wall walls[KDK_MAX_DIMENSION];
} box;

/* The events that a user gives. */
enum { SECTION, STOP_WHEN, USER_EVENTS };
enum { MOST_CLOSEST = 16 };

typedef struct {
    const struct method *method; /* NULL unless one was named */
    const backend *backend;
    struct gpu_device *device; /* that steps the bodies, or NULL; all else is left to the backend */
    int threads;
    double tolerance; /* 0 if none was given */
    int halvings;
    bool halves, adapts;                 /* what the tolerance does, with this method */
    bool merges;                         /* sources that touch */
    bool is_reviewed;                    /* see kdk_system_review */
    bool is_reference;                   /* a run that estimates the error of another */
    double end;                          /* NaN unless the bodies share one */
    int direction;                       /* in which they go to it, or 0 for each its own */
    kdk_force *event_laws[USER_EVENTS];  /* NULL unless the event is a plugin */
    loaded_analysis analysis;            /* zeros for none */
    struct derivative_list *derivatives; /* or NULL */
    /* The rest is compared as bytes, so it has no padding. */
    double longest_step, most_steps; /* 0 for the default */
    double stop_beyond, stop_within; /* 0 for none */
    double restitution;
    int64_t frame_turns, shows_elements;
    int64_t most_members;                             /* in a system of an ensemble, on any rank; or 0 */
    int64_t radii;                                    /* the place of the sources' column of them, or 0 */
    uint64_t closest_count, closest_to[MOST_CLOSEST]; /* the sources whose distances are tracked */
    box limits;
    int64_t has_event[USER_EVENTS];
    event events[USER_EVENTS];
} settings;

/* A section of close approaches has rows with so many more columns: the source, the distance and the speed.
 */
enum { APPROACH_COLUMNS = 3 };

static inline bool lists_approaches(const settings *given)
{
    return given->has_event[SECTION] && given->events[SECTION].kind == APPROACH_EVENT;
}
