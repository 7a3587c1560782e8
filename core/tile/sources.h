/* How a tile's bodies learn where the sources are. */
#pragma once

#include "core/tile/tile.h"

/* With a fixed step all tiles make the same calls in the same order. The sources' tile passes its rows on,
 * and the others get those in `seen`, with zeros for a missing axis. */
void kdki_sources_at_stage(tile *tile, void *const *rows, const void *seen[3]);
/* Fills the view's x, and its v if asked, with where some sources are at a time. Here and below, the time and
 * all rows start with the first of the lanes. */
void kdki_locate_sources(const tile *tile, size_t first, size_t count, lane_range lanes, kdk_operand time,
                         bool with_v);
/* The state as it is seen from a source, which for the source itself is exactly 0. */
void kdki_leave_source(const tile *tile, size_t source, lane_range lanes, void *const *x, void *const *v,
                       kdk_operand time, void *const *relative_x, void *const *relative_v);
/* Of kepler's centre, or else of the first source. */
kdk_operand kdki_star_gm(const tile *tile);
/* Fills tile->local's x and v with the state as it is seen from a source. */
void kdki_leave_star(tile *tile, size_t source, void *const *x, void *const *v);

/* The next lane from `from` on that holds this source, or the tile's count. */
size_t kdki_lane_of_source(const tile *tile, size_t source, size_t from);
