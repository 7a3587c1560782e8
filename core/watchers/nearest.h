/* Each body's least distance from a centre, squared, and when that was. A time of NaN has not been started.
 */
#pragma once

#include "core/events/event.h"

typedef struct {
    void *const *distance2, *const *time;
    void *const *count; /* of the minima, or NULL */
    bound_event minimum;
    event_search *search;
} nearest;

/* Minima may be found after the ends of later steps, so a tie has to go to the earlier time. */
static void keep_minimum(void *own, const event_point *point)
{
    const nearest *self = own;
    const kdk_real now = dot_rows(point->state.x, point->state.x, point->tile->system->dimension, 0);
    const kdk_real least = fetch(point, *self->distance2);
    const kdk_real since = with_sign_of(kdk_narrow(point->time - fetch_wide(point, *self->time)), point->dt);
    const kdk_mask is_nearer = (now < least) | ((now == least) & (since < 0));
    put(point, is_nearer, *self->distance2, now);
    put_wide(point, is_nearer, *self->time, point->time);
    if (self->count && point->is_root)
        put_wide(point, point->where, *self->count, fetch_wide(point, *self->count) + 1);
}

/* The minimum has its frame already. */
static void add_minimum(tile *tile, void *own, event_search *search)
{
    (void)tile;
    nearest *self = own;
    self->search = search;
    self->minimum.zero.kind = RADIAL_EVENT;
    self->minimum.zero.direction = 1;
    self->minimum.record = keep_minimum;
    self->minimum.context = self;
    self->minimum.records_breaks = true;
    add_event(search, self->minimum);
}

/* Beside a source an instant only starts a body: it has the source from another piece of the ephemeris than
 * the end of the last step had, and a run that pauses must keep what one that does not would. */
static void keep_end_if_nearer(tile *tile, void *own, interval *step)
{
    const nearest *self = own;
    const step_end end = in_frame(self->search, &self->minimum, step->end, step->to);
    FOR_LANES(i, tile->count) {
        const kdk_real now = dot_rows(end.x, end.x, tile->system->dimension, i);
        kdk_mask is_nearer = now < kdk_load(*self->distance2, i);
        if (self->minimum.about_source) is_nearer &= kdk_operand_lanes(step->dt, i, true) != 0;
        if (step->is_instant) is_nearer |= kdk_is_nan(kdk_narrow(0 * load_wide(*self->time, i))) & (now >= 0);
        store_if(is_nearer, *self->distance2, i, now);
        store_wide_if(is_nearer, *self->time, i, kdk_operand_wide(step->to, i, true));
    }
}
