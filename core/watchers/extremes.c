/* The least and greatest radius, and the greatest |z|. Radii are kept squared, and a negative value has not
 * been started. */
#include "core/events/event.h"
#include "core/state/bodies.h"
#include "core/state/outputs.h"
#include "core/watchers/watcher.h"

enum { RMIN2, RMAX2, ZMAX, ECCENTRICITY, QUANTITIES };

static double show_radius(const kdk_system *system, size_t body, double stored)
{
    return in_lanes(system, stored < 0 ? kdki_length(system, PART_X, body) : sqrt(stored));
}

static double show_height(const kdk_system *system, size_t body, double stored)
{
    return stored < 0 ? fabs(kdki_state_value(system, PART_X, 2, body)) : stored;
}

/* An end of the run counts as an apsis if its radial speed is below this part of its speed. */
static double apsis_slope(const kdk_system *system)
{
    return system->settings.adapts && system->width == sizeof(double) ? 3e-5 : 1e-3;
}

/* `stored` is the square of the starting radius, or 0 if that was an apsis. */
static double show_eccentricity(const kdk_system *system, size_t body, double stored)
{
    double least, most, radial = 0;
    kdki_read_output(system, kdki_find_output(system, "rmin"), body, 1, &least);
    kdki_read_output(system, kdki_find_output(system, "rmax"), body, 1, &most);
    for (int axis = 0; axis < system->dimension; axis++)
        radial += kdki_state_value(system, PART_X, axis, body) * kdki_state_value(system, PART_V, axis, body);
    const double now = kdki_length(system, PART_X, body);
    const bool is_at_apsis = fabs(radial) <= apsis_slope(system) * now * kdki_length(system, PART_V, body);
    const double ends[] = {stored > 0 ? sqrt(stored) : NAN, is_at_apsis ? NAN : now};
    const double rounding = 2 * epsilon_of(system);
    for (int i = 0; i < 2; i++)
        if (ends[i] <= least * (1 + rounding) || ends[i] >= most * (1 - rounding)) return NAN;
    return in_lanes(system, most == 0 ? 0 : (most - least) / (most + least));
}

enum { KEPT = SAVED | SAVED_BY_1_0 | CARRIED };

static const array_spec tracks[QUANTITIES + 1] = {
    [RMIN2] = {"rmin2",
               LANE_WIDTH,
               KEPT | SQUARES_RADII,
               -1,
               20,
               {"rmin", KDK_OUTPUT_LANE, "L"},
               .show = show_radius},
    [RMAX2] = {"rmax2",
               LANE_WIDTH,
               KEPT | SQUARES_RADII,
               -1,
               21,
               {"rmax", KDK_OUTPUT_LANE, "L"},
               .show = show_radius},
    [ZMAX] = {"zmax", LANE_WIDTH, KEPT, -1, 22, {"zmax", KDK_OUTPUT_LANE, "L"}, .show = show_height},
    [ECCENTRICITY] = {"eccentricity",
                      LANE_WIDTH,
                      SAVED | SAVED_SINCE_3 | CARRIED,
                      -1,
                      23,
                      {"eccentricity", KDK_OUTPUT_LANE, "1"},
                      .show = show_eccentricity,
                      .brings = {"rmin", "rmax"}},
};

typedef struct {
    void *const *kept[QUANTITIES]; /* NULL where off */
} extremes;

static kdk_status check_track(const kdk_system *system, const array_spec *quantity)
{
    if (quantity != &tracks[ZMAX] || system->dimension >= 3) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "zmax cannot be tracked: the bodies have no z axis");
}

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    if (!kdk_system_is_first_order(system)) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "tracking needs velocities, and a first-order system has none");
}

static void lay_out(tile *tile, void *own)
{
    extremes *self = own;
    for (int i = 0; i < QUANTITIES; i++) self->kept[i] = kdki_carried(tile, tracks[i].name);
}

/* A NaN is never kept, since it is neither smaller nor larger. */
KDK_INLINE kdk_real better(int quantity, kdk_real kept, kdk_real value)
{
    if (quantity != RMIN2) return kdk_max(kept, value);
    return kdk_select(((kept < 0) & (value >= 0)) | (value < kept), value, kept);
}

KDK_INLINE kdk_real clamp(const event_point *point, kdk_real value)
{
    return kdk_min(kdk_max(value, point->low), point->high);
}

static void keep_apsis(void *own, const event_point *point)
{
    void *const *const *kept = ((const extremes *)own)->kept;
    const kdk_real r2 =
        clamp(point, dot_rows(point->state.x, point->state.x, point->tile->system->dimension, 0));
    for (int k = RMIN2; k <= RMAX2; k++)
        if (kept[k]) put(point, point->where, *kept[k], better(k, fetch(point, *kept[k]), r2));
}

static void keep_height(void *own, const event_point *point)
{
    void *row = *((const extremes *)own)->kept[ZMAX];
    put(point, point->where, row,
        better(ZMAX, fetch(point, row), kdk_abs(clamp(point, kdk_load(point->state.x[2], 0)))));
}

static void add_events(tile *tile, void *own, event_search *search)
{
    void *const *const *kept = ((const extremes *)own)->kept;
    bound_event turning = {.record = keep_apsis, .context = own, .records_breaks = true};
    turning.zero = (event){.kind = RADIAL_EVENT, .direction = (kept[RMIN2] != NULL) - (kept[RMAX2] != NULL)};
    turning.least = kept[RMIN2];
    turning.most = kept[RMAX2];
    if (kept[RMIN2] || kept[RMAX2]) add_event(search, turning);
    turning.zero = (event){.kind = COLUMN_EVENT, .variable = 2 * tile->system->dimension + 2};
    turning.record = keep_height;
    turning.least = NULL;
    turning.most = kept[ZMAX];
    if (kept[ZMAX]) add_event(search, turning);
}

static void keep_start(const tile *tile, void *starts, step_end state)
{
    const int dimension = tile->system->dimension;
    FOR_LANES(i, tile->count) {
        const kdk_real r2 = dot_rows(state.x, state.x, dimension, i);
        const kdk_real most = KDK_C(apsis_slope(tile->system)) * kdk_sqrt(r2) *
                              kdk_sqrt(dot_rows(state.v, state.v, dimension, i));
        store_if(kdk_load(starts, i) < 0, starts, i,
                 kdk_select(kdk_abs(dot_rows(state.x, state.v, dimension, i)) > most, r2, kdk_splat(0)));
    }
}

static void look(tile *tile, void *own, interval *step)
{
    void *const *const *kept = ((const extremes *)own)->kept;
    void *const *x = step->end.x;
    void *const least = kept[RMIN2] ? *kept[RMIN2] : NULL, *const most = kept[RMAX2] ? *kept[RMAX2] : NULL,
                *const height = kept[ZMAX] ? *kept[ZMAX] : NULL;
    const int dimension = tile->system->dimension;
    const size_t count = tile->count;
    if (kept[ECCENTRICITY] && step->is_instant) keep_start(tile, *kept[ECCENTRICITY], step->end);
    FOR_LANES(i, count) {
        const kdk_real r2 = dot_rows(x, x, dimension, i);
        if (least) kdk_store(least, i, better(RMIN2, kdk_load(least, i), r2));
        if (most) kdk_store(most, i, better(RMAX2, kdk_load(most, i), r2));
        if (height) kdk_store(height, i, better(ZMAX, kdk_load(height, i), kdk_abs(kdk_load(x[2], i))));
    }
}

const watcher VARIANT(kdki_extremes) = {
    .needs = HAS_EVENTS,
    .own_size = sizeof(extremes),
    .tracks = tracks,
    .check_track = check_track,
    .check = check,
    .lay_out = lay_out,
    .add_events = add_events,
    .look = look,
};
