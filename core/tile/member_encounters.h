/* Marks the joined bodies whose members pass each other, or their star, too closely for a fixed step. The
 * rule is that of encounters.c, in powers that need no root. A part of kernels.c. */
#pragma once

#include "core/base/lane_source.h"
#include "core/law/joined_force.h"

/* |a − b|² for two members. */
KDK_INLINE kdk_real gap2(void *const *rows, int axes, int a, int b, size_t i)
{
    kdk_real sum = kdk_splat(0);
    FOR_THREE(axis) {
        if (axis >= axes) break;
        const kdk_real gap = kdk_load(rows[a * axes + axis], i) - kdk_load(rows[b * axes + axis], i);
        sum = kdk_fma(gap, gap, sum);
    }
    return sum;
}

/* Gives the gm of the heaviest member, or 0 unless it has over half of all. */
KDK_INLINE kdk_real find_star(const kdk_tile *call, int members, int axes, size_t i, kdk_real place[3])
{
    kdk_real star = kdk_splat(0), total = star;
    for (int m = 0; m < members; m++) {
        const kdk_real gm = kdk_load(call->parameters[m].values, i);
        for (int axis = 0; axis < axes; axis++)
            place[axis] = kdk_select(gm > star, kdk_load(call->x[m * axes + axis], i), place[axis]);
        star = kdk_max(star, gm);
        total += gm;
    }
    return kdk_select(2 * star > total, star, kdk_splat(0));
}

KDK_INLINE void mark_members_in(const kdk_tile *call, const member_view *view, int axes)
{
    /* The sixth power of an encounter's distance, over the distance from the star, is this times the square
     * of the planet's part of the star's mass. A fast one can be three times as far. */
    const kdk_scalar hill = KDK_C(HILL_RADII * HILL_RADII * HILL_RADII / 3.0), further = 729;
    const int members = view->members, first = view->is_heliocentric;
    FOR_LANES(i, call->count) {
        kdk_real per_r2[MOST_MEMBERS], reach6[MOST_MEMBERS],
            center[3] = {kdk_splat(0), kdk_splat(0), kdk_splat(0)};
        const kdk_real star =
            first ? kdk_load(call->parameters->values, i) : find_star(call, members, axes, i, center);
        const kdk_real dt = kdk_operand_lanes(view->dt, i, true), per_star = 1 / star;
        kdk_mask is_close = {0};
        for (int m = first; m < members; m++) {
            const kdk_real ratio = kdk_load(call->parameters[m].values, i) * per_star;
            kdk_real r2 = kdk_splat(0);
            FOR_THREE(axis) {
                const kdk_real away =
                    axis < axes ? kdk_load(call->x[m * axes + axis], i) - center[axis] : kdk_splat(0);
                r2 = kdk_fma(away, away, r2);
            }
            per_r2[m] = kdk_select(r2 > 0, 1 / r2, kdk_splat(0));
            reach6[m] = (hill * ratio) * (hill * ratio);
            if (!first) reach6[m] = kdk_select(ratio <= KDK_C(HEAVIEST_PLANET), reach6[m], kdk_splat(0));
            const kdk_real fall = star * dt * dt * per_r2[m];
            is_close |= fall * fall * per_r2[m] > 1;
            for (int other = first; other < m; other++) {
                const kdk_real d2 = gap2(call->x, axes, m, other, i),
                               part = d2 * kdk_max(per_r2[m], per_r2[other]);
                const kdk_real part6 = part * part * part, reach = kdk_max(reach6[m], reach6[other]);
                const kdk_mask is_near = part6 < further * reach;
                if (!kdk_any(is_near)) continue;
                is_close |= part6 < reach;
                if (!view->is_repeated)
                    is_close |= is_near & (gap2(call->v, axes, m, other, i) * dt * dt > d2);
            }
        }
        store_if(is_close & (kdk_load(call->marks, i) == 0), call->marks, i, kdk_splat(KDK_BODY_ENCOUNTER));
    }
}

static void mark_members(const kdk_tile *call, const member_view *view)
{
    if ((int)call->dimension == 3 * view->members)
        mark_members_in(call, view, 3);
    else
        mark_members_in(call, view, 2);
}
