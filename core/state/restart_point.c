#include "restart_point.h"

const array_spec kdki_restart_points = {
    .name = "source_anchor", .item_size = sizeof(double), .traits = SAVED, .blank = NAN, .rank = 14};

kdk_status kdki_use_restart_points(kdk_system *system, bool adapts)
{
    return kdki_use_array(&system->arrays, &kdki_restart_points, RESTART_STATE + state_rows(system),
                          adapts && pair_term(system));
}
