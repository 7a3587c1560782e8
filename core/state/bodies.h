/* Each body's state and status. */
#pragma once

#include "core/base/values.h"
#include "core/state/system.h"

/* One value of PART_X or PART_V, its low part included. */
static inline double kdki_state_value(const kdk_system *system, state_part part, int axis, size_t body)
{
    double high = value_at(part_row(system, part, axis), body, system->width);
    if (system->precision != KDK_COMPENSATED || !isfinite(high)) return canonical(high);
    float low = ((const float *)part_row(system, part + PART_X_LOW, axis))[body];
    return low == 0 ? high : canonical(high + low);
}

static inline void kdki_set_state_value(kdk_system *system, state_part part, int axis, size_t body,
                                        double value)
{
    put_value(part_row(system, part, axis), body, system->width, canonical(value));
    if (system->precision == KDK_COMPENSATED)
        ((float *)part_row(system, part + PART_X_LOW, axis))[body] =
            isfinite(value) ? (float)(value - (float)value) : 0;
}

/* The length of a body's x or v. */
double kdki_length(const kdk_system *system, state_part part, size_t body);
kdk_body_status kdki_body_status(const kdk_system *system, size_t body);
/* For a stopped body, when it stopped. */
double kdki_body_time(const kdk_system *system, size_t body);
/* Shows a tracked time, which is the body's own until it has been started. */
double kdki_show_time(const kdk_system *system, size_t body, double stored);

/* These take values as kdk_system_set does. */
kdk_status kdki_set_state(kdk_system *system, state_part part, size_t first, size_t count,
                          const double *values);
kdk_status kdki_set_statuses(kdk_system *system, size_t first, size_t count, const double *values);

static inline double epsilon_of(const kdk_system *system)
{
    return system->width == sizeof(float) ? 0x1p-23 : 0x1p-52;
}

static inline bool overflows(const kdk_system *system, double value)
{
    return isfinite(value) && isinf(in_lanes(system, value));
}
