/* Marks the joined bodies whose members pass each other, or their star, too closely for a fixed step. The
 * rule is that of encounters.c, in powers that need no root. A part of kernels.c. */
#pragma once

#include "core/base/lane_source.h"
#include "core/law/joined_force.h"

/* |a − b|² for two members, of which the second may be −1 for the origin. */
KDK_INLINE kdk_real gap2(void *const *rows, int axes, int a, int b, size_t i)
{
    kdk_real sum = kdk_splat(0);
    FOR_THREE(axis) {
        if (axis >= axes) break;
        const kdk_real own = kdk_load(rows[a * axes + axis], i);
        const kdk_real gap = b < 0 ? own : own - kdk_load(rows[b * axes + axis], i);
        sum = kdk_fma(gap, gap, sum);
    }
    return sum;
}

KDK_INLINE void mark_members_in(const kdk_tile *call, const member_view *view, int axes)
{
    const int members = view->members;
    FOR_LANES(i, call->count) {
        const kdk_real dt = kdk_operand_lanes(view->dt, i, true),
                       star = kdk_load(call->parameters->values, i);
        kdk_real per_r2[MOST_MEMBERS], reach6[MOST_MEMBERS], planets = kdk_splat(0);
        const kdk_real per_star = 1 / star;
        kdk_mask is_close = {0};
        for (int m = 1; m < members; m++) {
            const kdk_real ratio = kdk_load(call->parameters[m].values, i) * per_star;
            planets += ratio;
            per_r2[m] = 1 / gap2(call->x, axes, m, view->is_heliocentric ? -1 : 0, i);
            /* Three Hill radii are (9·ratio)^⅓ of the distance from the star. */
            reach6[m] = 81 * ratio * ratio;
            if (!view->is_heliocentric)
                reach6[m] = kdk_select(ratio > KDK_C(HEAVIEST_PLANET), kdk_splat(0), reach6[m]);
            const kdk_real fall = star * dt * dt * per_r2[m];
            is_close |= fall * fall * per_r2[m] > 1;
            for (int other = 1; other < m; other++) {
                const kdk_real d2 = gap2(call->x, axes, m, other, i), part = d2 * per_r2[m];
                const kdk_real part6 = part * part * part, reach = kdk_max(reach6[m], reach6[other]);
                const kdk_mask is_near = part6 < 729 * reach;
                if (!kdk_any(is_near)) continue;
                is_close |= part6 < reach;
                if (!view->is_repeated)
                    is_close |= is_near & (gap2(call->v, axes, m, other, i) * dt * dt > d2);
            }
        }
        if (!view->is_heliocentric) is_close &= planets < 1;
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
