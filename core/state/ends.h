/* Where each body's run ends, if that is known. A body then has a direction, and waits until its start. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_set_ends(kdk_system *system, size_t first, size_t count, const double *values);
/* Whether every body has an end. */
bool kdki_has_ends(const kdk_system *system);

/* NaN if it has none. */
static inline double end_of(const kdk_system *system, size_t body)
{
    const double *ends = (const double *)system->arrays.at[ENDS].data;
    return ends && !isnan(ends[body]) ? ends[body] : system->settings.end;
}

static inline bool may_have_ends(const kdk_system *system)
{
    return !isnan(system->settings.end) || system->arrays.at[ENDS].data;
}

/* With a fixed step: what a stretch asks of one body, which passes no end and waits for its start. */
stretch kdki_stretch_for(const kdk_system *system, size_t body, const stretch *all, bool *waits);

static inline stretch stretch_for(const kdk_system *system, size_t body, const stretch *all)
{
    bool waits;
    return may_have_ends(system) ? kdki_stretch_for(system, body, all, &waits) : *all;
}

typedef struct {
    double target; /* its present time, if it has nowhere to go */
    bool waits;
} destination;

/* Where a body that is at `now` has to go for the time t, or for its end if t is NaN. */
static inline destination destination_of(const kdk_system *system, size_t body, double now, double t)
{
    const double end = end_of(system, body);
    if (isnan(end)) return (destination){t, false};
    const double direction =
        system->settings.direction ? system->settings.direction : (end > now) - (end < now);
    const double target = (t - end) * direction < 0 ? t : end;
    return (target - now) * direction < 0 ? (destination){now, true} : (destination){target, false};
}
