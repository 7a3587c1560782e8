/* Each body's least distance from one source, and when that was. The distance is kept squared, and a negative
 * value has not been started. */
#include "core/state/bodies.h"
#include "core/watchers/nearest.h"
#include "core/watchers/watcher.h"

#include <stdlib.h>

enum { DISTANCE2, TIME, ARRAYS };

static size_t target_of(const kdk_system *system)
{
    return (size_t)system->settings.closest_to;
}

static double show_distance(const kdk_system *system, size_t body, double stored)
{
    if (stored >= 0) return in_lanes(system, sqrt(stored));
    const size_t target = target_of(system);
    if (target >= system->count || kdki_body_time(system, target) != kdki_body_time(system, body)) return NAN;
    double sum = 0;
    for (int axis = 0; axis < system->dimension; axis++) {
        const double away =
            kdki_state_value(system, PART_X, axis, body) - kdki_state_value(system, PART_X, axis, target);
        sum += away * away;
    }
    return in_lanes(system, sqrt(sum));
}

static const array_spec tracks[ARRAYS + 1] = {
    [DISTANCE2] = {"closest2",
                   LANE_WIDTH,
                   SAVED | CARRIED | SQUARES_RADII,
                   -1,
                   50,
                   {"closest", KDK_OUTPUT_LANE, "L"},
                   .show = show_distance,
                   .brings = {"closest_t"}},
    [TIME] = {"closest_t",
              sizeof(double),
              SAVED | CARRIED,
              NAN,
              51,
              {"closest_t", KDK_OUTPUT_TIME, "T"},
              .show = kdki_show_time,
              .brings = {"closest"}},
};

static kdk_status take_argument(kdk_system *system, const char *argument)
{
    char *end = NULL;
    const size_t body = argument ? strtoull(argument, &end, 10) : 0;
    if (!argument || end == argument || *end || body >= system->count)
        return FAIL(KDK_ERROR_ARGUMENT, "closest needs the index of a source, below %zu, as in closest:0",
                    system->count);
    system->settings.closest_to = body;
    return KDK_OK;
}

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    const size_t target = target_of(system);
    if (target >= system->count ||
        !is_source(system, kdki_term_of_kind(&system->terms, KDK_LAW_PAIR), target))
        return FAIL(KDK_ERROR_CONFLICT,
                    "closest is measured from a source of a force between bodies, and body %zu is none",
                    target);
    return KDK_OK;
}

static void lay_out(tile *tile, void *own)
{
    nearest *self = own;
    self->distance2 = kdki_carried(tile, tracks[DISTANCE2].name);
    self->time = kdki_carried(tile, tracks[TIME].name);
    self->minimum.about_source = true;
    while (tile->laws->sources.bodies[self->minimum.source] != target_of(tile->system))
        self->minimum.source++;
}

const watcher VARIANT(kdki_closest) = {
    .needs = HAS_EVENTS,
    .own_size = sizeof(nearest),
    .tracks = tracks,
    .take_argument = take_argument,
    .check = check,
    .lay_out = lay_out,
    .add_events = add_minimum,
    .look = keep_end_if_nearer,
};
