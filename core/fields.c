/* Reading and writing per-body quantities. */
#include "system.h"

#include <float.h>

const char *kdk_body_status_name(kdk_body_status status)
{
    static const char *const names[] = {"ok", "nonfinite", "escaped", "collided", "unconverged"};
    return (size_t)status < COUNT_OF(names) ? names[status] : NULL;
}

double kdki_state_value(const kdk_system *system, state_part part, int axis, size_t body)
{
    double high = value_at(part_row(system, part, axis), body, system->width);
    if (system->precision != KDK_COMPENSATED || !isfinite(high)) return canonical(high);
    float low = ((const float *)part_row(system, part + PART_X_LOW, axis))[body];
    return low == 0 ? high : canonical(high + low);
}

void kdki_set_state_value(kdk_system *system, state_part part, int axis, size_t body, double value)
{
    put_value(part_row(system, part, axis), body, system->width, canonical(value));
    if (system->precision == KDK_COMPENSATED)
        ((float *)part_row(system, part + PART_X_LOW, axis))[body] =
            isfinite(value) ? (float)(value - (float)value) : 0;
}

kdk_body_status kdki_body_status(const kdk_system *system, size_t body)
{
    int rows = kdk_system_is_first_order(system) ? system->dimension : system->row_count;
    for (int row = 0; row < rows; row++)
        if (!isfinite(value_at(row_at(system, row), body, system->width))) return KDK_BODY_NONFINITE;
    return system->status[body];
}

double kdki_body_time(const kdk_system *system, size_t body)
{
    if (is_stopped(system, body)) return system->extras[STOP_TIME][body];
    return isnan(system->landed_at) ? clock_now(clock_of(system, body)) : system->landed_at;
}

double kdki_length(const kdk_system *system, state_part part, size_t body)
{
    double sum = 0;
    for (int axis = 0; axis < system->dimension; axis++) {
        double value = kdki_state_value(system, part, axis, body);
        sum += value * value;
    }
    return sqrt(sum);
}

void *kdk_system_view(kdk_system *system, kdk_field field, int axis)
{
    if (!system || (field != KDK_POSITION && field != KDK_VELOCITY) || axis < 0 || axis >= system->dimension)
        return NULL;
    return part_row(system, (state_part)field, axis);
}

/* ---- Writing ---- */

static bool overflows(const kdk_system *system, double value)
{
    return system->width == sizeof(float) && isfinite(value) && isinf((float)value);
}

static kdk_status set_state(kdk_system *system, state_part part, size_t first, size_t count,
                            const double *values)
{
    const size_t axes = (size_t)system->dimension;
    for (size_t i = 0; i < count * axes; i++)
        if (overflows(system, values[i]))
            return FAIL(KDK_ERROR_RANGE,
                        "the %s of body %zu has a component of %g, which overflows float32: rescale the "
                        "units, or use the precision float64",
                        part == PART_X ? "position" : "velocity", first + i / axes, values[i]);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < system->dimension; axis++)
            kdki_set_state_value(system, part, axis, first + i, *values++);
    return KDK_OK;
}

static kdk_status check_clock_value(const kdk_system *system, kdk_field field, double value)
{
    if (field == KDK_TIME)
        return isfinite(value) ? KDK_OK : FAIL(KDK_ERROR_ARGUMENT, "the time must be finite, not %g", value);
    if (value == 0 || !isfinite(value))
        return FAIL(KDK_ERROR_ARGUMENT, "dt must be finite and not zero, but is %g", value);
    if (overflows(system, value) || (system->width == sizeof(float) && fabs(value) < FLT_MIN))
        return FAIL(
            KDK_ERROR_RANGE,
            "dt = %g is outside the range of float32: rescale the units, or use the precision float64",
            value);
    return KDK_OK;
}

/* A new time, or a different dt, restarts a clock. */
static body_clock clock_with(const kdk_system *system, body_clock clock, kdk_field field, double value)
{
    if (field == KDK_TIME) return (body_clock){value, clock.dt, 0};
    double now = isnan(system->landed_at) ? clock_now(clock) : system->landed_at;
    return value == clock.dt ? clock : (body_clock){now, value, 0};
}

static void set_body_clock(kdk_system *system, size_t body, kdk_field field, double value)
{
    if (system->clocks) system->clocks[body] = clock_with(system, system->clocks[body], field, value);
    double *shown_instead = system->extras[field == KDK_TIME ? STOP_TIME : TAKEN_DT];
    if (shown_instead) shown_instead[body] = value;
}

static kdk_status set_clocks(kdk_system *system, kdk_field field, size_t first, size_t count,
                             const double *values)
{
    kdk_status status = KDK_OK;
    for (size_t i = 0; !status && i < count; i++) status = check_clock_value(system, field, values[i]);
    if (status || count == 0 || (status = kdki_need_clocks(system))) return status;
    for (size_t i = 0; i < count; i++) set_body_clock(system, first + i, field, values[i]);
    if (field == KDK_TIME) system->landed_at = NAN;
    return KDK_OK;
}

static kdk_status set_all_clocks(kdk_system *system, kdk_field field, double value)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    kdk_status status = check_clock_value(system, field, value);
    if (status) return status;
    system->clock = clock_with(system, system->clock, field, value);
    if (system->clocks) kdki_discard_plan(system);
    if (system->clocks || system->extras[field == KDK_TIME ? STOP_TIME : TAKEN_DT])
        for (size_t i = 0; i < system->count; i++) set_body_clock(system, i, field, value);
    if (field == KDK_TIME) system->landed_at = NAN;
    return KDK_OK;
}

kdk_status kdk_system_set_time(kdk_system *system, double t)
{
    return set_all_clocks(system, KDK_TIME, t);
}

kdk_status kdk_system_set_dt(kdk_system *system, double dt)
{
    return set_all_clocks(system, KDK_DT, dt);
}

static kdk_status set_statuses(kdk_system *system, size_t first, size_t count, const double *values)
{
    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        bool stopped = values[i] == KDK_BODY_ESCAPED || values[i] == KDK_BODY_COLLIDED;
        if (!stopped && values[i] != KDK_BODY_OK && values[i] != KDK_BODY_UNCONVERGED)
            return FAIL(KDK_ERROR_ARGUMENT, "%g is no status that can be set", values[i]);
        stops |= stopped;
    }
    if (stops && kdki_term_of_kind(system, KDK_LAW_PAIR))
        kdki_discard_plan(system); /* the next checks for stopped sources */
    kdk_status status = stops ? kdki_need_extra(system, STOP_TIME) : KDK_OK;
    for (size_t i = 0; !status && i < count; i++) {
        if (stops) system->extras[STOP_TIME][first + i] = kdki_body_time(system, first + i);
        system->status[first + i] = (uint8_t)values[i];
    }
    return status;
}

kdk_status kdk_system_set(kdk_system *system, kdk_field field, size_t first, size_t count,
                          const double *values)
{
    kdk_status status = kdki_check_bodies(system, first, count, values);
    if (status) return status;
    USE_DEFAULT_FLOAT_MODE;
    switch (field) {
    case KDK_POSITION:
    case KDK_VELOCITY: return set_state(system, (state_part)field, first, count, values);
    case KDK_TIME:
    case KDK_DT: return set_clocks(system, field, first, count, values);
    case KDK_STATUS: return set_statuses(system, first, count, values);
    default: return FAIL(KDK_ERROR_ARGUMENT, "field %d cannot be set", (int)field);
    }
}

/* ---- Reading ---- */

/* Before the first step, the present value. */
static double tracked_value(const kdk_system *system, int which, size_t body)
{
    double value = value_at(system->tracked[which], body, system->width);
    if (which == TRACK_ENERGY_DRIFT) return value < 0 ? 0 : value;
    if (which == TRACK_ZMAX) return value < 0 ? fabs(kdki_state_value(system, PART_X, 2, body)) : value;
    double radius = value < 0 ? kdki_length(system, PART_X, body) : sqrt(value);
    return system->width == sizeof(float) ? (float)radius : radius;
}

static double scalar_value(const kdk_system *system, kdk_field field, size_t body)
{
    const double *taken = system->extras[TAKEN_DT];
    switch (field) {
    case KDK_TIME: return kdki_body_time(system, body);
    case KDK_DT:
        return taken && system->settings.tolerance > 0 && !isnan(taken[body]) ? taken[body]
                                                                              : clock_of(system, body).dt;
    case KDK_STATUS: return kdki_body_status(system, body);
    case KDK_ERROR_ESTIMATE: return system->extras[ERROR_ESTIMATE][body];
    default: return tracked_value(system, (int)field - KDK_RMIN, body);
    }
}

kdk_status kdk_system_get(kdk_system *system, kdk_field field, size_t first, size_t count, double *values)
{
    kdk_status status = kdki_check_bodies(system, first, count, values);
    if (status) return status;
    if ((unsigned)field > KDK_ERROR_ESTIMATE)
        return FAIL(KDK_ERROR_ARGUMENT, "there is no field %d", (int)field);
    if (field >= KDK_RMIN && field <= KDK_ENERGY_DRIFT && !system->tracked[field - KDK_RMIN])
        return FAIL(KDK_ERROR_CONFLICT, "that quantity is not being tracked");
    if (field == KDK_ERROR_ESTIMATE && !system->extras[ERROR_ESTIMATE])
        return FAIL(KDK_ERROR_CONFLICT, "only a run with a tolerance estimates errors");

    USE_DEFAULT_FLOAT_MODE;
    if (field >= KDK_ACCELERATION_FIELD && field <= KDK_ENERGY)
        return kdki_probe(system, field, first, count, values);
    for (size_t body = first; body < first + count; body++) {
        if (field > KDK_VELOCITY) *values++ = canonical(scalar_value(system, field, body));
        for (int axis = 0; field <= KDK_VELOCITY && axis < system->dimension; axis++)
            *values++ = kdki_state_value(system, (state_part)field, axis, body);
    }
    return KDK_OK;
}
