/* Where each body's run ends, if that is known. A body then has a direction, and waits until its start. */
#ifndef KICKDRIFT_STATE_ENDS_H
#define KICKDRIFT_STATE_ENDS_H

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

typedef struct {
    double target; /* its present time, if it has nowhere to go */
    bool waits;
} errand;

/* Where a body that is at `now` has to go for the time t, or for its end if t is NaN. */
static inline errand errand_of(const kdk_system *system, size_t body, double now, double t)
{
    const double end = end_of(system, body);
    if (isnan(end)) return (errand){t, false};
    const double direction =
        system->settings.direction ? system->settings.direction : (end > now) - (end < now);
    const double target = (t - end) * direction < 0 ? t : end;
    return (target - now) * direction < 0 ? (errand){now, true} : (errand){target, false};
}

#endif
