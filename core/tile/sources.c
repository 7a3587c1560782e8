#include "sources.h"

#include "core/law/paths.h"
#include "core/tile/paths.h"

void kdki_sources_at_stage(tile *tile, void *const *rows, const void *seen[3])
{
    const source_set *sources = &tile->laws->sources;
    const bool is_kept = sources->stage_log && !(tile->holds_sources && tile->view.is_private);
    for (int axis = 0; axis < 3; axis++) {
        char *entry =
            is_kept ? sources->stage_log + (3 * tile->view.log_cursor + (size_t)axis) * sources->row_bytes
                    : NULL;
        seen[axis] = axis >= tile->system->dimension ? sources->zeros
                     : tile->holds_sources           ? rows[axis]
                                                     : entry;
        if (entry && tile->holds_sources) memcpy(entry, seen[axis], sources->row_bytes);
    }
    tile->view.log_cursor++;
}

void kdki_locate_sources(const tile *tile, size_t first, size_t count, lane_range lanes, kdk_operand time,
                         bool with_v)
{
    const source_view *view = &tile->view;
    tile->laws->kernels->read_ephemeris(
        tile->laws->sources.ephemeris,
        &(source_query){lanes.count, first, count, time, view->pieces + lanes.first,
                        tile->laws->steps_together, view->x, with_v ? view->v : NULL, tile->laws->recorder});
}

void kdki_leave_source(const tile *tile, size_t source, lane_range lanes, void *const *x, void *const *v,
                       kdk_operand time, void *const *relative_x, void *const *relative_v)
{
    if (source >= FIRST_GIVEN_SOURCE) {
        kdki_leave_given_source(tile, source - FIRST_GIVEN_SOURCE, lanes, x, v, time, relative_x, relative_v);
        return;
    }
    const row_kernels *kernels = tile->laws->kernels;
    const int axes = tile->system->dimension;
    const size_t end = smaller(lanes.first + lanes.count, tile->count);
    kdki_locate_sources(tile, source, 1, lanes, time, true);
    for (int axis = 0; axis < axes; axis++) {
        kernels->subtract(lanes.count, relative_x[axis], x[axis], (kdk_operand){tile->view.x[axis], true});
        kernels->subtract(lanes.count, relative_v[axis], v[axis], (kdk_operand){tile->view.v[axis], true});
    }
    for (size_t lane = lanes.first; (lane = kdki_lane_of_source(tile, source, lane)) < end; lane++)
        for (int k = 0; k < 2 * axes; k++)
            put_value(k < axes ? relative_x[k] : relative_v[k - axes], lane - lanes.first,
                      tile->system->width, 0);
}

kdk_operand kdki_star_gm(const tile *tile)
{
    if (members_in(tile->system)) return tile->arguments->lanes[0];
    const term *star = kdki_star_term(tile->system);
    for (size_t i = 0; star != tile->laws->sources.term && i < tile->laws->force_count; i++)
        if (tile->laws->terms[i].term == star) return tile->arguments[i].lanes[0];
    return (kdk_operand){tile->laws->sources.strength, false};
}

static void subtract_source(tile *tile, size_t source, void *const *rows, void *const *out)
{
    const void *seen[3];
    kdki_sources_at_stage(tile, rows, seen);
    for (int axis = 0; axis < 3 && axis < tile->system->dimension; axis++)
        tile->laws->kernels->subtract_one(tile->count, out[axis], rows[axis],
                                          (const char *)seen[axis] + source * tile->system->width);
}

void kdki_leave_star(tile *tile, size_t source, void *const *x, void *const *v)
{
    const local_rows *local = &tile->local;
    if (tile->view.reads_ephemeris || source >= FIRST_GIVEN_SOURCE) {
        kdki_leave_source(tile, source, all_lanes(tile), x, v, tile->time, local->x, local->v);
        return;
    }
    subtract_source(tile, source, x, local->x);
    subtract_source(tile, source, v, local->v);
}

size_t kdki_lane_of_source(const tile *tile, size_t source, size_t from)
{
    if (source >= FIRST_GIVEN_SOURCE) return tile->count;
    if (tile->holds_sources) return from <= source ? source : tile->count;
    if (!tile->view.borrows_sources) return tile->count;
    while (from < tile->count && body_at(tile, from) != tile->laws->sources.bodies[source]) from++;
    return from;
}
