/* The events that a system records, or stops at. */
#ifndef KICKDRIFT_STATE_EVENTS_H
#define KICKDRIFT_STATE_EVENTS_H

#include "core/law/event.h"
#include "core/state/system.h"

/* The names of their blocks of settings. */
#define SECTION "section"
#define STOP_WHEN "stop_when"

typedef struct {
    const event *event; /* NULL if there is none */
    const kdk_force *law;
    bool turns;       /* it is measured in the turning frame */
    bool follows_run; /* its direction is along the run, even if that goes back in time */
} condition;

condition kdki_condition_of(const kdk_system *system, const char *name);
/* Refuses an event that these bodies cannot have. */
kdk_status kdki_check_condition(const kdk_system *system, const char *name, bool paths_jump);
/* Refuses a turning frame that the forces do not define. */
kdk_status kdki_check_frame(const kdk_system *system);
/* Whether they have the same zeros. */
bool kdki_same_surface(condition a, condition b);
/* Hands a follower the crossings that its bodies have got to. */
void kdki_pass_crossings(kdk_system *lookahead, kdk_system *follower);

#endif
