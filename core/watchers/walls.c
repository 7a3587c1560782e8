/* Walls that wrap a body round, or bounce it back. */
#include "core/watchers/inside.h"
#include "core/watchers/watcher.h"

#define SETTINGS "walls"

typedef enum { NO_WALL, WALL_PERIODIC, WALL_REFLECT } wall_kind;

typedef struct {
    uint64_t kind; /* a wall_kind, without padding, since settings are compared as bytes */
    double low, high;
} wall;

typedef struct {
    wall walls[KDK_MAX_DIMENSION];
} box;

static box box_of(const kdk_system *system)
{
    const box *given = kdki_settings_of(&system->settings, SETTINGS);
    return given ? *given : (box){0};
}

#if IS_FIRST_VARIANT
kdk_status kdk_system_set_walls(kdk_system *system, int axis, double low, double high, const char *boundary)
{
    static const char *const names[] = {"periodic", "reflect"};
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    size_t which;
    kdk_status status = kdki_choose("boundary", boundary, names, COUNT_OF(names), &which);
    if (status) return status;
    if (axis < KDK_ALL_AXES || axis >= system->dimension)
        return FAIL(KDK_ERROR_ARGUMENT, "there is no axis %d: the bodies have %d", axis, system->dimension);
    double length = in_lanes(system, in_lanes(system, high) - in_lanes(system, low));
    if (!(length > 0) || !isfinite(length))
        return FAIL(KDK_ERROR_ARGUMENT,
                    "a box from %g to %g is not possible in %s: its walls must be finite, with the first "
                    "below the second",
                    low, high, kdk_precision_name(system->precision));
    box limits = box_of(system);
    for (int i = 0; i < system->dimension; i++)
        if (axis == KDK_ALL_AXES || i == axis)
            limits.walls[i] = (wall){which ? WALL_REFLECT : WALL_PERIODIC, low, high};
    return revised(system, kdki_keep_settings(&system->settings, SETTINGS, &limits, sizeof limits));
}
#endif

static kdk_status check(const kdk_system *system, unsigned company)
{
    (void)company;
    const box limits = box_of(system);
    for (int axis = 0; axis < system->dimension && kdk_system_is_first_order(system); axis++)
        if (limits.walls[axis].kind == WALL_REFLECT)
            return FAIL(KDK_ERROR_CONFLICT,
                        "a reflecting wall turns the velocity, and a first-order system has none");
    return KDK_OK;
}

static void lay_out(tile *tile, void *own)
{
    *(box *)own = box_of(tile->system);
}

KDK_INLINE void negate_where(kdk_mask mask, void *row, size_t i)
{
    if (row) kdk_store(row, i, kdk_select(mask, -kdk_load(row, i), kdk_load(row, i)));
}

/* A body may have crossed the box many times in one step; an odd number of bounces mirrors it. */
static void apply_wall(tile *tile, int axis, wall limits, void *jumped)
{
    const kdk_real low = kdk_splat(KDK_C(limits.low)), high = kdk_splat(KDK_C(limits.high)),
                   length = high - low;
    const bool reflects = limits.kind == WALL_REFLECT;
    FOR_LANES(i, tile->count) {
        kdk_real x = kdk_load(tile->x[axis], i);
        kdk_mask outside = (x < low) | (reflects ? x > high : x >= high);
        if (!kdk_any(outside)) continue;
        kdk_store(jumped, i, kdk_select(outside, kdk_splat(1), kdk_load(jumped, i)));

        kdk_real crossings = kdk_floor((x - low) / length);
        kdk_mask mirrored =
            reflects ? outside & (crossings != 2 * kdk_floor(0.5 * crossings)) : (kdk_mask){0};
        negate_where(mirrored, tile->v[axis], i);
        negate_where(mirrored, tile->v_low[axis], i);
        negate_where(mirrored, tile->x_low[axis], i);

        kdk_real moved = kdk_select(mirrored, -x, x),
                 rest = tile->x_low[axis] ? kdk_load(tile->x_low[axis], i) : kdk_splat(0);
        add_compensated(&moved, &rest,
                        kdk_select(mirrored, 2 * low + (crossings + 1) * length, -crossings * length));
        kdk_real inside =
            kdk_max(reflects ? kdk_min(moved, high) : kdk_select(moved >= high, low, moved), low);
        kdk_store(tile->x[axis], i, kdk_select(outside, inside, x));
        if (tile->x_low[axis])
            kdk_store(tile->x_low[axis], i, kdk_select(outside, rest, kdk_load(tile->x_low[axis], i)));
    }
}

static void warn_of_sources(tile *tile, int axis, wall limits)
{
    for (size_t lane = 0; lane < tile->count; lane++) {
        kdk_scalar x = ((const kdk_scalar *)tile->x[axis])[lane];
        if (x < KDK_C(limits.low) || x > KDK_C(limits.high))
            kdki_warn(&tile->system->warnings,
                      "a source of %s is outside the box: sources are exempt from walls, which act on "
                      "massless bodies only",
                      tile->laws->sources.term->force->plugin.name);
    }
}

static void look(tile *tile, void *own, interval *step)
{
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        const wall limits = ((const box *)own)->walls[axis];
        if (limits.kind == NO_WALL) continue;
        if (tile->holds_sources)
            warn_of_sources(tile, axis, limits);
        else
            apply_wall(tile, axis, limits, step->jumped);
    }
}

/* A few digits past the wall, or wrapping could round a body back to where it left. */
static bool locate(tile *tile, void *own, interval *step, void *fraction)
{
    bool found = false;
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        const wall limits = ((const box *)own)->walls[axis];
        if (limits.kind == NO_WALL) continue;
        const double margin = ldexp(fmax(fabs(limits.low), fabs(limits.high)), 2 - KDK_MANTISSA_BITS);
        const bounds allowed = {kdk_splat(KDK_C(limits.low - margin)),
                                kdk_splat(KDK_C(limits.high + margin))};
        FOR_LANES(i, tile->count)
            found |= locate_exit(step, axis_course(step, axis, i), axis, i, allowed, fraction);
    }
    return found;
}

const watcher VARIANT(kdki_walls) = {
    .traits = MOVES_BODIES,
    .own_size = sizeof(box),
    .settings = SETTINGS,
    .check = check,
    .lay_out = lay_out,
    .look = look,
    .locate = locate,
};
