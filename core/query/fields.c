/* Reading and writing per-body quantities by their kdk_field. */
#include "core/query/digest.h"
#include "core/query/probe.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/state/members.h"
#include "core/state/outputs.h"
#include "core/state/timing.h"

kdk_status kdk_system_set(kdk_system *system, kdk_field field, size_t first, size_t count,
                          const double *values)
{
    TRY(kdki_check_bodies(system, first, count, values));
    USE_DEFAULT_FLOAT_MODE;
    edit(system);
    if (is_ensemble(system) && field > KDK_VELOCITY) revise(system); /* the plan checks that members agree */
    switch (field) {
    case KDK_POSITION:
    case KDK_VELOCITY:
        TRY(kdki_set_state(system, (state_part)field, first, count, values));
        kdki_note_move(system, first, count);
        return KDK_OK;
    case KDK_TIME:
    case KDK_DT: return kdki_set_clocks(system, field, first, count, values);
    case KDK_STATUS: return kdki_set_statuses(system, first, count, values);
    case KDK_END_TIME: return kdki_set_ends(system, first, count, values);
    default: return FAIL(KDK_ERROR_ARGUMENT, "field %d cannot be set", (int)field);
    }
}

/* The fields that are outputs under another name. */
static const char *const output_names[] = {
    [KDK_DT] = "dt",
    [KDK_RMIN] = "rmin",
    [KDK_RMAX] = "rmax",
    [KDK_ZMAX] = "zmax",
    [KDK_ENERGY_DRIFT] = "energy",
    [KDK_ERROR_ESTIMATE] = "error",
    [KDK_CIRCULAR_SPEED] = NULL,
};

static double plain_value(const kdk_system *system, kdk_field field, size_t body)
{
    if (field == KDK_END_TIME) return end_of(system, body);
    return field == KDK_TIME ? kdki_body_time(system, body) : clock_of(system, body).dt;
}

kdk_status kdk_system_get(kdk_system *system, kdk_field field, size_t first, size_t count, double *values)
{
    TRY(kdki_check_bodies(system, first, count, values));
    if ((size_t)field >= COUNT_OF(output_names))
        return FAIL(KDK_ERROR_ARGUMENT, "there is no field %d", (int)field);
    USE_DEFAULT_FLOAT_MODE;
    if ((field >= KDK_ACCELERATION_FIELD && field <= KDK_ENERGY) || field >= KDK_TURNING_POSITION)
        return kdki_probe(system, field, first, count, values);
    if (field == KDK_STATUS) {
        kdki_read_statuses(system, first, count, values);
        return KDK_OK;
    }

    const body_array *output = output_names[field] ? kdki_find_output(system, output_names[field]) : NULL;
    if (output && !(field == KDK_DT && output->idle)) {
        kdki_read_output(system, output, first, count, values);
        return KDK_OK;
    }
    if (field == KDK_ERROR_ESTIMATE)
        return FAIL(KDK_ERROR_CONFLICT,
                    "only a run with a tolerance estimates errors, or an adaptive one that is asked to");
    if (field >= KDK_RMIN && field <= KDK_ENERGY_DRIFT)
        return FAIL(KDK_ERROR_CONFLICT, "that quantity is not being tracked");
    for (size_t body = first; body < first + count; body++) {
        if (field > KDK_VELOCITY) *values++ = plain_value(system, field, body);
        for (int axis = 0; field <= KDK_VELOCITY && axis < system->dimension; axis++)
            *values++ = kdki_state_value(system, (state_part)field, axis, body);
    }
    return KDK_OK;
}
