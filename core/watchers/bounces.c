/* Walls from which a body bounces with a part of its speed. In a fixed step its path is taken as a parabola,
 * with the step's mean acceleration, so that a ball keeps its energy or comes to rest as it should. */
#include "core/state/box.h"
#include "core/steppers/controller.h"
#include "core/watchers/inside.h"
#include "core/watchers/watcher.h"

enum { MOST_BOUNCES = 64, SHORTEST_HOP = 16 }; /* in a step; and that part of one counts as rest */
#define SHORTEST_ADAPTIVE_HOP 0x1p-24F

static bool is_wanted(const kdk_system *system)
{
    return kdki_has_walls(system, WALL_BOUNCE);
}

static void lay_out(tile *tile, void *own)
{
    *(box *)own = kdki_box_of(tile->system);
}

/* Outward from a wall, and along the run. */
typedef struct {
    kdk_real depth, speed, pull;
} excursion;

/* What becomes of it if the body bounces where it reached the wall. */
KDK_INLINE excursion bounce(excursion out, kdk_real dt, kdk_scalar restitution)
{
    const kdk_real none = kdk_splat(0);
    const kdk_real impact =
        kdk_select(out.pull == 0, kdk_abs(out.speed),
                   kdk_sqrt(kdk_max(out.speed * out.speed - 2 * out.pull * out.depth, none)));
    const kdk_mask is_curved = (out.pull != 0) & (out.speed + impact > 0);
    const kdk_real since = kdk_select(is_curved, kdk_min(2 * out.depth / (out.speed + impact), dt), none);
    const kdk_real travel = kdk_select(is_curved, impact * since, out.depth), gain = out.pull * since;
    /* A hop lasts 2·rebound / pull, and all that follow that over 1 − restitution. */
    const kdk_real rebound = restitution * impact;
    const kdk_mask rests = (gain > 0) & (2 * rebound <= gain * kdk_max(kdk_splat(1 - restitution),
                                                                       kdk_splat(KDK_C(1) / SHORTEST_HOP)));
    return (excursion){kdk_select(rests, none, 0.5 * gain * since - restitution * travel),
                       kdk_select(rests, none, gain - rebound), out.pull};
}

/* Ever shorter hops would use up all of a body's steps, so it is given up at once. */
static void give_up_at_rest(tile *tile, const interval *step, size_t i, kdk_mask hopped)
{
    const kdk_mask rests =
        hopped & (kdk_load(step->reach, i) < SHORTEST_ADAPTIVE_HOP) & lanes_below(tile->count, i);
    if (!kdk_any(rests)) return;
    store_if(rests, kdki_carried(tile, kdki_control.name)[NEXT_DT], i, kdk_splat(NAN));
    warn_where(tile, i, rests,
               "a body came to rest on a wall, which adaptive steps cannot follow, so it is unconverged; a "
               "fixed step can");
}

static void apply_wall(tile *tile, interval *step, int axis, wall limits, kdk_scalar restitution)
{
    const kdk_real low = kdk_splat(KDK_C(limits.low)), high = kdk_splat(KDK_C(limits.high)),
                   one = kdk_splat(1);
    const bool adapts = tile->system->settings.adapts, is_straight = adapts || has_kinetic_rule(tile->laws);
    FOR_LANES(i, tile->count) {
        kdk_real x = kdk_load(tile->x[axis], i), v = kdk_load(tile->v[axis], i);
        const kdk_mask hit = (x < low) | (x > high);
        if (!kdk_any(hit)) continue;
        const kdk_real dt = step->is_instant ? one : kdk_operand_lanes(step->dt, i, true);
        const kdk_real a = is_straight ? kdk_splat(0) : (v - kdk_load(step->start.v[axis], i)) / dt;
        const kdk_real forward = kdk_select(dt < 0, -one, one);
        if (adapts && !step->is_instant && step->reach)
            give_up_at_rest(
                tile, step, i,
                hit & (kdk_load(step->start.v[axis], i) * kdk_select(x < low, -forward, forward) <= 0));
        kdk_mask outside = hit;
        REPEAT_WHILE(MOST_BOUNCES, outside)
        {
            const kdk_real side = kdk_select(x < low, -one, one), at = kdk_select(x < low, low, high);
            const excursion after =
                bounce((excursion){side * (x - at), side * forward * v, side * a}, kdk_abs(dt), restitution);
            x = kdk_select(outside, at + side * after.depth, x);
            v = kdk_select(outside, step->is_instant ? -restitution * v : side * forward * after.speed + 0,
                           v);
            outside &= (x < low) | (x > high);
        }
        kdk_store(tile->x[axis], i, kdk_max(kdk_min(x, high), low));
        kdk_store(tile->v[axis], i, v);
        store_if(hit, step->jumped, i, one);
        if (!tile->x_low[axis]) continue;
        store_if(hit, tile->x_low[axis], i, kdk_splat(0));
        store_if(hit, tile->v_low[axis], i, kdk_splat(0));
    }
}

static void look(tile *tile, void *own, interval *step)
{
    const box *limits = own;
    for (int axis = 0; !tile->holds_sources && axis < tile->system->dimension; axis++)
        if (limits->walls[axis].kind == WALL_BOUNCE)
            apply_wall(tile, step, axis, limits->walls[axis], KDK_C(limits->restitution));
}

const watcher VARIANT(kdki_bounces) = {
    .name = "walls that take speed",
    .traits = MOVES_BODIES | READS_START,
    .own_size = sizeof(box),
    .is_wanted = is_wanted,
    .lay_out = lay_out,
    .look = look,
};
