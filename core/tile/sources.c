#include "sources.h"

void kdki_relay(tile *tile, void *const *rows, const void *seen[3])
{
    const source_set *sources = &tile->laws->sources;
    const bool is_kept = sources->trail && !(tile->holds_sources && tile->view.is_private);
    for (int axis = 0; axis < 3; axis++) {
        char *entry =
            is_kept ? sources->trail + (3 * tile->view.relayed + (size_t)axis) * sources->row_bytes : NULL;
        seen[axis] = axis >= tile->system->dimension ? sources->zeros
                     : tile->holds_sources           ? rows[axis]
                                                     : entry;
        if (entry && tile->holds_sources) memcpy(entry, seen[axis], sources->row_bytes);
    }
    tile->view.relayed++;
}

void kdki_locate_sources(tile *tile, size_t first, size_t count, kdk_operand time, bool with_v)
{
    const source_set *sources = &tile->laws->sources;
    const source_view *view = &tile->view;
    tile->laws->kernels->read_ephemeris(sources->ephemeris,
                                        &(source_query){tile->count, first, count, time, view->pieces,
                                                        !tile->system->settings.adapts, view->x,
                                                        with_v ? view->v : NULL});
}

static void subtract_first(const tile *tile, void *const *rows, const void *const star[3], void *const *out)
{
    for (int axis = 0; axis < 3 && axis < tile->system->dimension; axis++)
        tile->laws->kernels->subtract_one(tile->count, out[axis], rows[axis], star[axis]);
}

void kdki_leave_star(tile *tile, void *const *x, void *const *v)
{
    const local_rows *local = &tile->local;
    if (!tile->view.reads_ephemeris) {
        const void *star[3];
        kdki_relay(tile, x, star);
        subtract_first(tile, x, star, local->x);
        kdki_relay(tile, v, star);
        subtract_first(tile, v, star, local->v);
        return;
    }
    kdki_locate_sources(tile, 0, 1, tile->time, true);
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        tile->laws->kernels->subtract(tile->count, local->x[axis], x[axis],
                                      (kdk_operand){tile->view.x[axis], true});
        tile->laws->kernels->subtract(tile->count, local->v[axis], v[axis],
                                      (kdk_operand){tile->view.v[axis], true});
    }
}

size_t kdki_lane_of_source(const tile *tile, size_t source, size_t from)
{
    if (tile->holds_sources) return from <= source ? source : tile->count;
    if (!tile->view.borrows_sources) return tile->count;
    while (from < tile->count && body_at(tile, from) != tile->laws->sources.bodies[source]) from++;
    return from;
}
