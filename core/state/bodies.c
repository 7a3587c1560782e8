#include "bodies.h"

#include <float.h>

#include <kickdrift/private.h>

const char *kdk_body_status_name(kdk_body_status status)
{
#define DOUBTS(stop) stop "encounter", stop "unresolved", stop "outside"
    static const char *const names[KDK_BODY_STATUS_COUNT] = {
        "ok",      "nonfinite", "escaped",          "collided",          "unconverged",     "waiting",
        "stopped", DOUBTS(""),  DOUBTS("escaped+"), DOUBTS("collided+"), DOUBTS("stopped+")};
    return (size_t)status < COUNT_OF(names) ? names[status] : NULL;
}

kdk_body_status kdki_body_status(const kdk_system *system, size_t body)
{
    int rows = kdk_system_is_first_order(system) ? system->dimension : state_rows(system);
    for (int row = 0; row < rows; row++)
        if (!isfinite(value_at(row_at(system, row), body, system->width))) return KDK_BODY_NONFINITE;
    return statuses_of(system)[body];
}

double kdki_body_time(const kdk_system *system, size_t body)
{
    return is_stopped(system, body) ? stop_times_of(system)[body] : clock_of(system, body).time;
}

double kdki_show_time(const kdk_system *system, size_t body, double stored)
{
    return isnan(stored) ? kdki_body_time(system, body) : stored;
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
    if (system) download_bodies(system);
    if (system && field == KDK_STATUS && axis == 0) return statuses_of(system);
    if (!system || (field != KDK_POSITION && field != KDK_VELOCITY) || axis < 0 || axis >= system->dimension)
        return NULL;
    return part_row(system, (state_part)field, axis);
}

int kdk_system_is_first_order(const kdk_system *system)
{
    /* Rates are never mixed with other laws. */
    return system && system->terms.count && system->terms.at[0]->force->plugin.kind == KDK_LAW_RATE;
}

kdk_status kdki_set_state(kdk_system *system, state_part part, size_t first, size_t count,
                          const double *values)
{
    const size_t axes = (size_t)system->dimension;
    if (system->precision == KDK_FLOAT64) { /* nothing can be lost */
        for (size_t axis = 0; axis < axes; axis++) {
            double *row = (double *)part_row(system, part, (int)axis) + first;
            for (size_t i = 0; i < count; i++) row[i] = canonical(values[i * axes + axis]);
        }
        return KDK_OK;
    }
    for (size_t i = 0; i < count * axes; i++)
        if (overflows(system, values[i]))
            return FAIL(KDK_ERROR_RANGE,
                        "the %s of body %zu has a component of %g, which overflows float32: rescale the "
                        "units, or use the precision float64",
                        part == PART_X ? "position" : "velocity", first + i / axes, values[i]);
    for (size_t i = 0; i < count; i++) {
        double size = 0;
        for (int axis = 0; axis < system->dimension; axis++) {
            size += fabs(*values);
            kdki_set_state_value(system, part, axis, first + i, *values++);
        }
        system->tally.lost_input |= size > 0 && size < FLT_MIN;
    }
    return KDK_OK;
}

kdk_status kdki_set_statuses(kdk_system *system, size_t first, size_t count, const double *values)
{
    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        const int code = values[i] >= 0 && values[i] <= UINT8_MAX ? (int)values[i] : KDK_BODY_NONFINITE;
        if (code != values[i] || code == KDK_BODY_NONFINITE || !kdk_body_status_name(code))
            return FAIL(KDK_ERROR_ARGUMENT, "%g is no status that can be set", values[i]);
        stops |= is_stop(code);
    }
    if (pair_term(system)) revise(system); /* the plan lists the sources that move */
    if (stops) TRY(kdki_need_own_array(system, STOP_TIMES));
    for (size_t i = 0; i < count; i++) {
        if (stops) stop_times_of(system)[first + i] = kdki_body_time(system, first + i);
        statuses_of(system)[first + i] = (uint8_t)values[i];
    }
    return KDK_OK;
}

void kdk_system_date_stop(kdk_system *system, size_t body, double t)
{
    if (is_stopped(system, body) && isfinite(t)) stop_times_of(system)[body] = t;
}
