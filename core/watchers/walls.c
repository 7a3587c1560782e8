/* Walls that bounce a body back, or wrap it round. */
#include "core/events/event.h"
#include "core/watchers/watcher.h"

static bool is_wanted(const kdk_system *system)
{
    return kdki_has_walls(system, WALL_PERIODIC) || kdki_has_walls(system, WALL_REFLECT);
}

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    if (!kdk_system_is_first_order(system) || !kdki_has_walls(system, WALL_REFLECT)) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "a reflecting wall turns the velocity, and a first-order system has none");
}

static void lay_out(tile *tile, void *own)
{
    *(box *)own = tile->system->settings.limits;
}

static bool moves_bodies(wall limits)
{
    return limits.kind == WALL_PERIODIC || limits.kind == WALL_REFLECT;
}

static void add_events(tile *tile, void *own, event_search *search)
{
    const box *limits = own;
    for (int side = 0; side < 2 * tile->system->dimension; side++) {
        bound_event event = wall_event(limits, side);
        event.action = limits->walls[side / 2].kind == WALL_PERIODIC ? WRAP : BOUNCE;
        event.other_wall = wall_event(limits, side ^ 1).zero.value;
        if (moves_bodies(limits->walls[side / 2]) && isfinite(event.zero.value)) add_event(search, event);
    }
}

KDK_INLINE void note_jump(interval *step, size_t i, kdk_mask where)
{
    store_if(where, step->jumped, i, kdk_splat(1));
    step->has_jumped = true;
}

/* A body may have crossed the box many times in one step. */
static void wrap_axis(const tile *tile, interval *step, int axis, wall limits)
{
    const kdk_real low = kdk_splat(KDK_C(limits.low)), high = kdk_splat(KDK_C(limits.high)),
                   length = high - low;
    FOR_LANES(i, tile->count) {
        kdk_real x = kdk_load(tile->x[axis], i);
        const kdk_mask outside = ((x < low) | (x >= high)) & lanes_below(tile->count, i);
        IF_ANY(outside)
        {
            kdk_real rest = *tile->x_low ? kdk_load(tile->x_low[axis], i) : kdk_splat(0);
            add_compensated(&x, &rest, -kdk_floor((x - low) / length) * length);
            store_if(outside, tile->x[axis], i, kdk_max(kdk_select(x >= high, low, x), low));
            if (*tile->x_low) store_if(outside, tile->x_low[axis], i, rest);
            note_jump(step, i, outside);
        }
    }
}

/* A body that starts behind a reflecting wall is put on it. So is one that rests there and has been pressed
 * into it, which spares it a search at every step. */
static void keep_inside(const tile *tile, interval *step, int axis, wall limits)
{
    const kdk_real low = kdk_splat(KDK_C(limits.low)), high = kdk_splat(KDK_C(limits.high));
    FOR_LANES(i, tile->count) {
        const kdk_real x = kdk_load(tile->x[axis], i), inside = kdk_max(kdk_min(x, high), low);
        kdk_mask moves = ((x < low) | (x > high)) & lanes_below(tile->count, i);
        if (!kdk_any(moves)) continue;
        moves &= x * 0 == 0;
        if (!step->is_instant)
            moves &= (kdk_load(step->start.x[axis], i) == inside) & (kdk_load(step->start.v[axis], i) == 0);
        if (!kdk_any(moves)) continue;
        store_if(moves, tile->x[axis], i, inside);
        if (*tile->x_low) store_if(moves, tile->x_low[axis], i, kdk_splat(0));
        note_jump(step, i, moves);
        if (step->is_instant) continue;
        store_if(moves, tile->v[axis], i, kdk_splat(0));
        if (*tile->v_low) store_if(moves, tile->v_low[axis], i, kdk_splat(0));
    }
}

static void constrain(tile *tile, void *own, interval *step)
{
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        const wall limits = ((const box *)own)->walls[axis];
        if (limits.kind == WALL_REFLECT) keep_inside(tile, step, axis, limits);
        if (limits.kind == WALL_PERIODIC && step->is_instant) wrap_axis(tile, step, axis, limits);
    }
}

static void look(tile *tile, void *own, interval *step)
{
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        const wall limits = ((const box *)own)->walls[axis];
        if (limits.kind == WALL_PERIODIC && !step->is_instant) wrap_axis(tile, step, axis, limits);
    }
}

const watcher VARIANT(kdki_walls) = {
    .needs = MOVES_BODIES | HAS_EVENTS | ACTS_ON_SOURCES,
    .own_size = sizeof(box),
    .is_wanted = is_wanted,
    .check = check,
    .lay_out = lay_out,
    .add_events = add_events,
    .constrain = constrain,
    .look = look,
};
