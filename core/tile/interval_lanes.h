/* What lane code says about a step. */
#pragma once

#include "core/base/lane_source.h"
#include "core/tile/interval.h"

/* The lanes that have moved, but for any that stopped short of the time that the laws see. */
KDK_INLINE kdk_mask has_whole_step(const interval *step, size_t i)
{
    const kdk_mask moved = kdk_operand_lanes(step->dt, i, true) != 0;
    if (can_end_early(step) || !(step->needs & STOPS_BODIES)) return moved;
    return moved & (kdk_load(step->outcome, i) == 0);
}

/* A lane keeps its first outcome. Gives those that got this one. */
KDK_INLINE kdk_mask set_outcome(const tile *tile, interval *step, size_t i, kdk_mask where, kdk_real outcome)
{
    where &= lanes_below(tile->count, i) & (kdk_load(step->outcome, i) == 0);
    store_if(where, step->outcome, i, outcome);
    step->has_outcome |= kdk_any(where);
    return where;
}

/* Lets the trial marks of some lanes count. */
KDK_INLINE void keep_marks(const tile *tile, size_t i, kdk_mask where)
{
    const source_view *view = &tile->view;
    store_if(where & (kdk_load(view->marked, i) == 0), view->marked, i, kdk_load(view->trial_marks, i));
}

/* The text has to last. */
KDK_INLINE void warn_where(tile *tile, kdk_mask where, const char *text)
{
#ifdef KDK_RECORDS
    kdk_recording->report(kdk_recording, text, where.number());
#else
    if (kdk_any(where)) tile->warning = text;
#endif
}
