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

static double show_eccentricity(const kdk_system *system, size_t body, double stored)
{
    (void)stored;
    double least, most;
    kdki_read_output(system, kdki_find_output(system, "rmin"), body, 1, &least);
    kdki_read_output(system, kdki_find_output(system, "rmax"), body, 1, &most);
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
                      0,
                      0,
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

static void look(tile *tile, void *own, interval *step)
{
    void *const *const *kept = ((const extremes *)own)->kept;
    void *const *x = step->end.x;
    void *const least = kept[RMIN2] ? *kept[RMIN2] : NULL, *const most = kept[RMAX2] ? *kept[RMAX2] : NULL,
                *const height = kept[ZMAX] ? *kept[ZMAX] : NULL;
    const int dimension = tile->system->dimension;
    const size_t count = tile->count;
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
