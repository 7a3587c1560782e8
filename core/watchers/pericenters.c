/* How often each body has passed a least radius, and when it was nearest of all. */
#include "core/state/bodies.h"
#include "core/watchers/nearest.h"
#include "core/watchers/watcher.h"

enum { COUNT, TIME, RADIUS2_THEN, ARRAYS };

static const array_spec tracks[ARRAYS + 1] = {
    [COUNT] = {"pericenters",
               sizeof(double),
               SAVED | CARRIED,
               0,
               24,
               {"pericenters", KDK_OUTPUT_COUNT, "1"},
               .brings = {"rmin_t"}},
    [TIME] = {"rmin_t",
              sizeof(double),
              SAVED | CARRIED,
              NAN,
              25,
              {"rmin_t", KDK_OUTPUT_TIME, "T"},
              .show = kdki_show_time,
              .brings = {"rmin"}},
    [RADIUS2_THEN] = {.name = "rmin_t_radius2", .traits = SAVED | CARRIED | SQUARES_RADII, .rank = 25},
};

static void lay_out(tile *tile, void *own)
{
    nearest *self = own;
    self->distance2 = kdki_carried(tile, tracks[RADIUS2_THEN].name);
    self->time = kdki_carried(tile, tracks[TIME].name);
    self->count = kdki_carried(tile, tracks[COUNT].name);
}

const watcher VARIANT(kdki_pericenters) = {
    .needs = HAS_EVENTS,
    .own_size = sizeof(nearest),
    .tracks = tracks,
    .lay_out = lay_out,
    .add_events = add_minimum,
    .look = keep_end_if_nearer,
};
