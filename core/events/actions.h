/* What a wall does to the rest of a path. `left` is the part of the step that is still to go. */
#pragma once

#include "core/events/dense_output.h"

/* From this fraction on, the variable is value + slope·τ + curvature·τ². */
KDK_INLINE void go_on_from(const dense_output *path, int variable, size_t i, kdk_mask where,
                           kdk_real fraction, kdk_real left, kdk_real value, kdk_real slope,
                           kdk_real curvature)
{
    store_if(where, path->start[variable], i, value - fraction * (slope - curvature * fraction));
    store_if(where, path->end[variable], i, value + left * (slope + curvature * left));
    set_parabola(path, variable, i, where, slope + curvature * (1 - 2 * fraction), curvature);
}

/* The part of the acceleration that depends on v is mirrored with it. So drag stays drag, and a magnetic
 * field does no work. */
KDK_INLINE kdk_real gain_after_bounce(const dense_output *path, int variable, size_t i, kdk_real left,
                                      kdk_real gain)
{
    const kdk_real pull = kdk_load(path->pull[variable - path->axes], i) * kdk_load(path->dt, i);
    const kdk_real mean = (kdk_load(path->end[variable], i) - kdk_load(path->state[variable], 0)) / left;
    const kdk_real mirrored = pull - KDK_C(path->tile->system->settings.restitution) * (mean - pull);
    return kdk_select(mirrored * 0 == 0, mirrored, gain);
}

/* The body leaves on a parabola, with the acceleration that it had at the wall. It comes to rest there if its
 * hop would take less than the part `shortest` of a step, or be too low for its position to show. */
static void bounce(const dense_output *path, const bound_event *wall, size_t i, kdk_mask where,
                   kdk_real fraction, kdk_real left, kdk_real shortest)
{
    const kdk_scalar restitution = KDK_C(path->tile->system->settings.restitution), x = level_of(&wall->zero);
    const int axis = wall->zero.variable;
    const kdk_real dt = kdk_load(path->dt, i),
                   outward = with_sign_of(kdk_splat(KDK_C(wall->zero.direction)), dt);
    read_dense_output(path, i, fraction, path->axes, path->variables);
    kdk_mask rests = {0};
    for (int variable = path->variables - path->axes + axis; variable > axis; variable -= path->axes) {
        kdk_real speed = restitution * kdk_abs(kdk_load(path->state[variable], 0));
        kdk_real gain = slope_at(path, variable, i, fraction);
        const bool is_rate = variable >= path->variables - path->axes;
        kdk_real pull = outward * gain;
        if (path->has_pull && variable < 2 * path->axes)
            gain = gain_after_bounce(path, variable, i, left, gain);
        pull = kdk_max(pull, outward * gain);
        const kdk_real lowest = kdk_abs(kdk_splat(32 * LANE_EPSILON * x));
        if (is_rate)
            rests = (pull > 0) &
                    ((2 * speed <= pull * shortest) | (speed * kdk_abs(dt) * speed <= pull * lowest));
        speed = kdk_select(rests, kdk_splat(0), 0 - outward * speed);
        gain = kdk_select(rests, kdk_splat(0), gain);
        go_on_from(path, variable, i, where, fraction, left, speed, gain, kdk_splat(0));
        if (is_rate)
            go_on_from(path, axis, i, where, fraction, left, kdk_splat(x), speed * dt, 0.5 * gain * dt);
    }
}

/* A periodic box does not hold its upper wall, so a body that enters there is put just below it. */
static void wrap(const dense_output *path, const bound_event *wall, size_t i, kdk_mask where,
                 kdk_real fraction, kdk_real left)
{
    const int axis = wall->zero.variable;
    const kdk_scalar other = KDK_C(wall->other_wall), shift = other - level_of(&wall->zero);
    const kdk_scalar entry = shift > 0 ? other - KDK_C(LANE_EPSILON * fmax(fabs(other), shift)) : other;
    /* A shifted start would keep the rounding of the wall that it left, and might miss the box. */
    store_if(where, path->start[axis], i, kdk_splat(0));
    read_dense_output(path, i, fraction, axis, axis + 1);
    store_if(where, path->start[axis], i, other - kdk_load(path->state[axis], 0));
    store_if(where, path->end[axis], i,
             kdk_select(left > 0, kdk_load(path->end[axis], i) + shift, kdk_splat(entry)));
}
