#include "restart_point.h"

const array_spec kdki_restart_points = {
    .name = "source_anchor", .item_size = sizeof(double), .traits = SAVED, .blank = NAN, .rank = 14};
const array_spec kdki_window_starts = {.name = "window_start",
                                       .item_size = sizeof(double),
                                       .traits = SAVED | SAVED_SINCE_3,
                                       .blank = NAN,
                                       .rank = 14};

kdk_status kdki_use_restart_points(kdk_system *system, bool adapts)
{
    const int rows = RESTART_STATE + state_rows(system);
    TRY(kdki_use_array(&system->arrays, &kdki_window_starts, rows, adapts && pair_term(system)));
    return kdki_use_array(&system->arrays, &kdki_restart_points, rows, adapts && pair_term(system));
}
