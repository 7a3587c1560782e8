#include "paths.h"

#include "core/tile/path_view.h"

static uint8_t identity_at(const tile *tile, size_t lane)
{
    return (uint8_t)tile->system->arrays.at[tile->paths->identities].data[body_at(tile, lane)];
}

static bool is_even(const double *row, size_t count)
{
    return memcmp(row, row + 1, (count - 1) * sizeof *row) == 0;
}

static size_t end_of_run(const tile *tile, const double *times, size_t first)
{
    const double *rests = tile->time_rests;
    const size_t left = tile->count - first;
    size_t end =
        !times || (is_even(times + first, left) && is_even(rests + first, left)) ? tile->count : first + 1;
    while (end < tile->count && times[end] == times[first] && rests[end] == rests[first]) end++;
    const uint8_t identity = identity_at(tile, first);
    for (size_t lane = first + 1; lane < end; lane++)
        if (identity_at(tile, lane) != identity) return lane;
    return end;
}

/* A kernel takes whole vectors, so what it spoils of the lanes on either side is put back. */
static void call_on_run(const tile *tile, void (*kernel)(const kdk_tile *), kdk_tile call,
                        size_t parameter_count, lane_range run)
{
    const size_t vector = tile->laws->kernels->lanes, end = run.first + run.count;
    const size_t start = run.first - run.first % vector, lead = run.first - start,
                 tail = round_up(end, vector) - end;
    void *rows[3][KDK_MAX_DIMENSION];
    kdk_operand parameters[KDK_MAX_PARAMETERS];
    double kept[KDK_MAX_DIMENSION][2][vector];
    for (int axis = 0; axis < 3; axis++) {
        rows[0][axis] = (double *)call.x[axis] + start;
        rows[1][axis] = (double *)call.v[axis] + start;
    }
    for (uint32_t axis = 0; axis < call.dimension; axis++) {
        rows[2][axis] = (double *)call.out[axis] + start;
        memcpy(kept[axis][0], rows[2][axis], lead * sizeof(double));
        memcpy(kept[axis][1], (double *)call.out[axis] + end, tail * sizeof(double));
    }
    for (size_t k = 0; k < parameter_count; k++)
        parameters[k] = operand_from(call.exact_parameters[k], start, sizeof(double));
    call.count = end - start;
    call.x = rows[0], call.v = rows[1], call.out = rows[2];
    call.parameters = call.exact_parameters = parameters;
    kernel(&call);
    for (uint32_t axis = 0; axis < call.dimension; axis++) {
        memcpy(rows[2][axis], kept[axis][0], lead * sizeof(double));
        memcpy((double *)rows[2][axis] + call.count, kept[axis][1], tail * sizeof(double));
    }
}

void kdki_call_among_paths(const tile *tile, void (*kernel)(const kdk_tile *), const kdk_tile *call,
                           size_t parameter_count)
{
    const double *times = call->time.per_body ? call->time.values : NULL;
    kdk_tile part = *call;
    for (size_t first = 0, end; first < tile->count; first = end) {
        end = end_of_run(tile, times, first);
        part.time = (kdk_operand){times ? times + first : call->time.values, false};
        /* NOLINTNEXTLINE(*.NullDereference): a time always has values */
        part.places = kdki_places_at(tile->paths, tile->laws->paths, *(const double *)part.time.values,
                                     times ? tile->time_rests[first] : 0);
        double others[PLACES];
        if (identity_at(tile, first) >= SAME_AS_FIRST) {
            part.places = memcpy(others, part.places, sizeof others);
            kdki_hide_source(others, (size_t)(identity_at(tile, first) - SAME_AS_FIRST));
        }
        if (end - first == tile->count)
            kernel(&part);
        else
            call_on_run(tile, kernel, part, parameter_count, (lane_range){first, end - first});
    }
}

void kdki_leave_given_source(const tile *tile, size_t source, lane_range lanes, void *const *x,
                             void *const *v, kdk_operand time, void *const *relative_x,
                             void *const *relative_v)
{
    double place[KDK_PLACE_SIZE] = {0}, located = NAN;
    for (size_t i = 0; i < lanes.count && lanes.first + i < tile->count; i++) {
        const double t = ((const double *)time.values)[time.per_body ? i : 0];
        if (t != located) kdki_locate(tile->laws->paths, source, located = t, place);
        const double spoilt = identity_at(tile, lanes.first + i) == SAME_AS_FIRST + source ? NAN : 0;
        for (int axis = 0; axis < 3; axis++) {
            ((double *)relative_x[axis])[i] = ((double *)x[axis])[i] - place[KDK_PLACE_X + axis] + spoilt;
            ((double *)relative_v[axis])[i] = ((double *)v[axis])[i] - place[KDK_PLACE_V + axis];
        }
    }
}
