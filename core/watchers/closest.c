/* Each body's least distance from some sources or centres of forces, and when that was. A distance is kept
 * squared, and a negative value has not been started. */
#include "core/law/paths.h"
#include "core/state/bodies.h"
#include "core/watchers/nearest.h"
#include "core/watchers/watcher.h"

#include <stdio.h>
#include <stdlib.h>

enum { DISTANCE2, TIME, ARRAYS };
enum { LONGEST_LABEL = 64 };
/* A target from here on counts the forces, from 0, and stands for that one's centre. */
#define FIRST_CENTER (UINT64_C(1) << 62)
/* And one from here on the sources whose paths are given. */
#define FIRST_GIVEN (UINT64_C(1) << 61)

static const kdk_source *given_source(const kdk_system *system, uint64_t target)
{
    const path_set *paths = paths_of(&system->terms);
    return paths && target - FIRST_GIVEN < paths->given->count ? &paths->given->sources[target - FIRST_GIVEN]
                                                               : NULL;
}

static double show_distance(const kdk_system *system, size_t body, double stored, size_t slot)
{
    if (stored >= 0) return in_lanes(system, sqrt(stored));
    const uint64_t target = system->settings.closest_to[slot];
    if (target >= system->count || kdki_body_time(system, target) != kdki_body_time(system, body)) return NAN;
    double sum = 0;
    for (int axis = 0; axis < system->dimension; axis++) {
        const double away =
            kdki_state_value(system, PART_X, axis, body) - kdki_state_value(system, PART_X, axis, target);
        sum += away * away;
    }
    return in_lanes(system, sqrt(sum));
}

#define LATER_SLOTS(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define SHOW(slot)                                                                                           \
    static double show_##slot(const kdk_system *system, size_t body, double stored)                          \
    {                                                                                                        \
        return show_distance(system, body, stored, slot);                                                    \
    }
SHOW(0)
LATER_SLOTS(SHOW)

#define SPECS(slot, suffix)                                                                                  \
    {{"closest2" suffix,                                                                                     \
      LANE_WIDTH,                                                                                            \
      SAVED | CARRIED | SQUARES_RADII,                                                                       \
      -1,                                                                                                    \
      50,                                                                                                    \
      {"closest", KDK_OUTPUT_LANE, "L"},                                                                     \
      .show = show_##slot},                                                                                  \
     {"closest_t" suffix,                                                                                    \
      sizeof(double),                                                                                        \
      SAVED | CARRIED,                                                                                       \
      NAN,                                                                                                   \
      51,                                                                                                    \
      {"closest_t", KDK_OUTPUT_TIME, "T"},                                                                   \
      .show = kdki_show_time}},
#define LATER_SPECS(slot) SPECS(slot, " " #slot)
static const array_spec slots[MOST_CLOSEST][ARRAYS + 1] = {SPECS(0, "") LATER_SLOTS(LATER_SPECS)};

/* Without a label, it takes the source's index, unless it has been named before. */
static kdk_status name_slot(kdk_system *system, size_t slot, const char *label)
{
    char name[2 * LONGEST_LABEL], index[LONGEST_LABEL];
    const uint64_t target = system->settings.closest_to[slot];
    const bool is_center = target >= FIRST_CENTER;
    snprintf(index, sizeof index, "%s%zu", is_center ? "center" : "",
             (size_t)(is_center ? target - FIRST_CENTER + 1 : target));
    if (given_source(system, target)) snprintf(index, sizeof index, "%s", given_source(system, target)->name);
    for (int i = 0; i < ARRAYS; i++) {
        body_array *array = kdki_find_array(&system->arrays, slots[slot][i].name);
        snprintf(name, sizeof name, "closest_%.64s%s", label ? label : index, i == TIME ? "_t" : "");
        if (label || array->output.name != array->name) TRY(kdki_rename_array(array, name));
    }
    return KDK_OK;
}

static const table *center_of(const kdk_system *system, uint64_t target)
{
    const uint64_t force = target - FIRST_CENTER;
    return force < system->terms.count ? system->terms.at[force]->tables.center : NULL;
}

static kdk_status find_only_center(const kdk_system *system, uint64_t *target)
{
    size_t found = 0;
    for (uint64_t each = FIRST_CENTER; each < FIRST_CENTER + system->terms.count; each++)
        if (center_of(system, each)) *target = each, found++;
    if (found == 1) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "closest:center needs one force that has a center, but %zu have%s", found,
                found ? "; say which, as in closest:2.center for the second force" : "");
}

static kdk_status track_with(kdk_system *system, const char *argument)
{
    settings *given = &system->settings;
    char *end = NULL;
    uint64_t target = argument ? strtoull(argument, &end, 10) : 0;
    if (argument && strcmp(argument, "center") == 0) {
        TRY(find_only_center(system, &target));
    } else if (argument && strcmp(end, ".center") == 0) {
        if (!center_of(system, target += FIRST_CENTER - 1))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "closest:%.64s names no force that has a center; the first force is 1", argument);
    } else if (argument && paths_of(&system->terms) && (end == argument || !pair_term(system))) {
        size_t source;
        TRY(kdki_find_given_source(paths_of(&system->terms), argument, strcspn(argument, "="), &source));
        target = FIRST_GIVEN + source;
        end = (char *)argument + strcspn(argument, "=");
    } else if (!argument || end == argument || (*end && *end != '=') || target >= system->count) {
        return FAIL(KDK_ERROR_ARGUMENT,
                    "closest needs the index of a source, below %zu, as in closest:0, or is closest:center",
                    system->count);
    }
    size_t slot = 0;
    while (slot < given->closest_count && given->closest_to[slot] != target) slot++;
    if (slot == MOST_CLOSEST)
        return FAIL(KDK_ERROR_ARGUMENT, "closest follows at most %d sources", (int)MOST_CLOSEST);
    for (int i = ARRAYS; i--;) {
        TRY(kdki_need_array(&system->arrays, &slots[slot][i], 1));
        kdki_blank_array(kdki_find_array(&system->arrays, slots[slot][i].name), 0, system->count);
    }
    given->closest_to[slot] = target;
    given->closest_count += slot == given->closest_count;
    if (given->closest_count > 1) TRY(name_slot(system, 0, NULL));
    const char *label = *end == '=' ? end + 1 : NULL;
    return label || slot ? name_slot(system, slot, label) : KDK_OK;
}

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    for (size_t slot = 0; slot < system->settings.closest_count; slot++) {
        const uint64_t target = system->settings.closest_to[slot];
        if (center_of(system, target) || given_source(system, target)) continue;
        if (target >= FIRST_GIVEN)
            return FAIL(KDK_ERROR_CONFLICT, "closest is measured from a force that is gone");
        if (target >= system->count ||
            !(is_source(system, pair_term(system), target) || is_stopped(system, target)))
            return FAIL(KDK_ERROR_CONFLICT,
                        "closest is measured from a source of a force between bodies, and body %zu is none",
                        (size_t)target);
    }
    return KDK_OK;
}

static void lay_out(tile *tile, void *own)
{
    nearest *self = own;
    for (size_t slot = 0; slot < tile->system->settings.closest_count; slot++, self++) {
        self->distance2 = kdki_carried(tile, slots[slot][DISTANCE2].name);
        self->time = kdki_carried(tile, slots[slot][TIME].name);
        const uint64_t target = tile->system->settings.closest_to[slot];
        self->minimum.center = center_of(tile->system, target);
        if (self->minimum.center) continue;
        const source_set *sources = &tile->laws->sources;
        size_t source = 0;
        while (source < sources->count && sources->bodies[source] != target) source++;
        self->minimum.about_source = target >= FIRST_GIVEN || source < sources->count;
        self->minimum.source =
            target >= FIRST_GIVEN ? FIRST_GIVEN_SOURCE + (size_t)(target - FIRST_GIVEN) : source;
    }
}

/* The nearest that a body came to a stopped source stands. Its status would tell too soon, as sources go
 * first. */
static bool is_followed(const nearest *self)
{
    return self->minimum.center || self->minimum.about_source;
}

static void add_events(tile *tile, void *own, event_search *search)
{
    for (size_t slot = 0; slot < tile->system->settings.closest_count; slot++)
        if (is_followed((nearest *)own + slot)) add_minimum(tile, (nearest *)own + slot, search);
}

static void look(tile *tile, void *own, interval *step)
{
    for (size_t slot = 0; slot < tile->system->settings.closest_count; slot++)
        if (is_followed((nearest *)own + slot)) keep_end_if_nearer(tile, (nearest *)own + slot, step);
}

const watcher VARIANT(kdki_closest) = {
    .needs = HAS_EVENTS,
    .own_size = MOST_CLOSEST * sizeof(nearest),
    .tracks = slots[0],
    .track_with = track_with,
    .check = check,
    .lay_out = lay_out,
    .add_events = add_events,
    .look = look,
};
