#include "restart_point.h"

const array_spec kdki_restart_points = {
    .name = "source_anchor", .item_size = sizeof(double), .traits = SAVED, .blank = NAN, .rank = 14};

kdk_status kdki_use_restart_points(kdk_system *system, bool adapts)
{
    if (adapts && kdki_term_of_kind(&system->terms, KDK_LAW_PAIR))
        return kdki_need_array(&system->arrays, &kdki_restart_points, RESTART_STATE + state_rows(system));
    kdki_set_array_idle(&system->arrays, kdki_restart_points.name, true);
    return KDK_OK;
}
