/* Keeps the sources' restart points true, around a run of adaptive steps. */
#pragma once

#include "core/state/system.h"

/* What the bodies have yet to do for a goal. Times are multiplied by the direction, so that they rise. */
typedef struct {
    double direction; /* 0 if nothing */
    double earliest, last_target, last_end;
    size_t earliest_body, contrary_body; /* the second is SIZE_MAX unless one would go the other way */
} time_span;

time_span kdki_span_of(const kdk_system *system, const stretch *goal);
/* Gives the sources new restart points, unless they are going on from where a run left them. Refuses a body
 * that would need them at an earlier time. */
kdk_status kdki_place_restart_points(kdk_system *system, const stretch *goal);
/* Notes where the sources are now. `leader` has the restart points: the system itself, or its lookahead. */
void kdki_update_restart_points(kdk_system *system, const kdk_system *leader, const stretch *goal);
/* Makes all bodies that have a way to go unconverged, for want of the sources. */
void kdki_give_up(kdk_system *system, const stretch *goal, kdk_system *owner);
