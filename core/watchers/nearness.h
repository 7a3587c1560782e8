/* A cheap bound on how near a step comes to a source, so that few steps need a search. */
#ifndef KICKDRIFT_WATCHERS_NEARNESS_H
#define KICKDRIFT_WATCHERS_NEARNESS_H

#include "core/tile/sources.h"
#include "core/watchers/measure.h"

typedef struct {
    void *away[2][3]; /* from the source, at the step's start and end */
    void *is_near;
    double *middle_time;
} nearness;

KDK_INLINE void lay_out_nearness(nearness *self, tile *tile)
{
    for (int end = 0; end < 2; end++) kdki_take_rows(tile, self->away[end], 3);
    kdki_take_rows(tile, &self->is_near, 1);
    self->middle_time = kdki_take_double_row(tile);
}

KDK_INLINE void look_from_source(tile *tile, size_t source, void *const *x, kdk_operand time,
                                 void *const *away)
{
    kdki_locate_sources(tile, source, 1, time, false);
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->laws->kernels->subtract(tile->count, away[axis], x[axis],
                                      (kdk_operand){tile->view.x[axis], true});
}

/* Marks the lanes whose chord, with twice the path's bulge around it, comes within the root of `reach2`, and
 * gives whether any does. The source itself never does. */
__attribute__((unused)) static bool comes_within(const nearness *self, tile *tile, const interval *step,
                                                 size_t source, kdk_operand reach2)
{
    look_from_source(tile, source, step->start.x, step->from, self->away[0]);
    look_from_source(tile, source, step->end.x, step->to, self->away[1]);
    kdki_locate_sources(tile, source, 1, halfway_time(step, tile->count, self->middle_time), false);
    const size_t own_lane = kdki_lane_of_source(tile, source, 0);
    bool any = false;
    FOR_LANES(i, tile->count) {
        kdk_real start2 = kdk_splat(0), along = start2, chord2 = start2, bulge2 = start2;
        for (int axis = 0; axis < tile->system->dimension; axis++) {
            const kdk_real start = kdk_load(self->away[0][axis], i),
                           chord = kdk_load(self->away[1][axis], i) - start;
            const kdk_real middle =
                halfway(step, axis, false, i) - kdk_narrow(load_wide(tile->view.x[axis], i));
            const kdk_real bulge = middle - (start + 0.5 * chord);
            start2 += start * start;
            along += start * chord;
            chord2 += chord * chord;
            bulge2 += bulge * bulge;
        }
        const kdk_real s = kdk_select(along < 0, kdk_min(-along / chord2, kdk_splat(1)), kdk_splat(0));
        const kdk_real least2 = start2 + s * (2 * along + s * chord2) - (16 * LANE_EPSILON) * start2;
        /* (a + b)² is at most 5a²/4 + 5b². */
        kdk_mask near = (least2 < KDK_C(1.25) * kdk_operand_lanes(reach2, i, true) + 20 * bulge2) &
                        lanes_below(tile->count, i);
        if (own_lane - i < KDK_LANES) near[own_lane - i] = 0;
        kdk_store(self->is_near, i, kdk_select(near, kdk_splat(1), kdk_splat(0)));
        any |= kdk_any(near);
    }
    return any;
}

#endif
