/* Stops the bodies that leave the shell between two radii. */
#include "core/watchers/inside.h"
#include "core/watchers/watcher.h"

typedef struct {
    double inner, outer;
} shell;

static shell shell_of(const kdk_system *system)
{
    const settings *given = &system->settings;
    return (shell){given->stop_within, given->stop_beyond > 0 ? given->stop_beyond : INFINITY};
}

static bool is_wanted(const kdk_system *system)
{
    return system->settings.stop_beyond > 0 || system->settings.stop_within > 0;
}

static void lay_out(tile *tile, void *own)
{
    *(shell *)own = shell_of(tile->system);
}

/* The least r² on a straight line from one end of a step, over the time dt. */
KDK_INLINE kdk_real nearest_on_line(const step_end *from, kdk_real dt, int dimension, size_t i)
{
    kdk_real along = dot_rows(from->x, from->rate, dimension, i) * dt;
    kdk_real travel2 = dot_rows(from->rate, from->rate, dimension, i) * dt * dt;
    kdk_real s = kdk_select(along < 0, kdk_min(-along / travel2, kdk_splat(1)), kdk_splat(0));
    return dot_rows(from->x, from->x, dimension, i) + s * (2 * along + s * travel2);
}

/* r² where it turned. A path that met a wall is taken as a straight piece on either side of that. */
KDK_INLINE kdk_real turning_radius2(const interval *step, course r2, int dimension, size_t i)
{
    if (step->trace) return r2.f1; /* an adaptive step ends where it leaves */
    kdk_real turn = turning_value(r2), dt = kdk_operand_lanes(step->dt, i, true);
    if (!step->jumped) return turn;
    kdk_mask jumped = kdk_load(step->jumped, i) != 0;
    if (!kdk_any(jumped)) return turn;
    kdk_real nearest = kdk_min(nearest_on_line(&step->start, dt, dimension, i),
                               nearest_on_line(&step->end, -dt, dimension, i));
    return kdk_select(jumped, nearest, turn);
}

static void look(tile *tile, void *own, interval *step)
{
    const shell *limits = own;
    const int dimension = tile->system->dimension;
    const kdk_real inner2 = kdk_splat(KDK_C(limits->inner * limits->inner)),
                   outer2 = kdk_splat(KDK_C(limits->outer * limits->outer));
    FOR_LANES(i, tile->count) {
        if (step->is_instant) {
            const kdk_real now = dot_rows(step->end.x, step->end.x, dimension, i);
            if (!kdk_any((now > outer2) | (now < inner2))) continue;
        }
        course r2 = radius2_course(step, dimension, i);
        if (limits->inner > 0 && !tile->holds_sources) doubt_cubic(tile, r2, i);
        kdk_real turn = kdk_max(turning_radius2(step, r2, dimension, i), kdk_splat(0));
        /* The turn came before the end. */
        kdk_mask beyond = (turn > outer2) | (~(turn < inner2) & (r2.f1 > outer2));
        kdk_mask outside = beyond | (turn < inner2) | (r2.f1 < inner2);
        /* A star at the centre is no news. */
        if (tile->holds_sources) outside &= beyond | (r2.f0 >= inner2);
        if (!kdk_any(outside)) continue;
        if (!tile->holds_sources) {
            halt_where(tile, step, i, outside & beyond, KDK_BODY_ESCAPED);
            halt_where(tile, step, i, outside & ~beyond, KDK_BODY_COLLIDED);
        } else if (kdk_any(outside & lanes_below(tile->count, i))) {
            kdki_warn(&tile->system->warnings,
                      "a source of %s passed a stopping radius and went on: sources are exempt from stops, "
                      "which act on "
                      "massless bodies only",
                      tile->laws->sources.term->force->plugin.name);
        }
    }
}

static bool locate(tile *tile, void *own, interval *step, void *fraction)
{
    const shell *limits = own;
    const bounds allowed = {kdk_splat(limits->inner > 0 ? KDK_C(limits->inner * limits->inner) : -INFINITY),
                            kdk_splat(KDK_C(limits->outer * limits->outer))};
    bool found = false;
    FOR_LANES(i, step->trace ? tile->count : 0)
        found |= locate_exit(step, radius2_course(step, tile->system->dimension, i), RADIUS2, i, allowed,
                             fraction);
    return found;
}

const watcher VARIANT(kdki_stops) = {
    .name = "stops",
    .traits = STOPS_BODIES | READS_START | READS_RATES,
    .own_size = sizeof(shell),
    .is_wanted = is_wanted,
    .lay_out = lay_out,
    .look = look,
    .locate = locate,
};
