/* Defines the table of the backend and width that this translation unit is compiled for. */
#include "table.h"

#include <kickdrift/operands.h>

#define FOR_LANES(i, count) for (size_t i = 0; i < (count); i += KDK_LANES)

#include "update.h"
#include "watch.h"

const lane_kernels KDK_VARIANT(kdki_lanes, KDK_BACKEND, KDK_WIDTH) = {
    .lanes = KDK_LANES,
    .accumulate = accumulate,
    .combine = combine,
    .add_magnetic = add_magnetic,
    .add_kinetic_energy = add_kinetic_energy,
    .narrow = narrow,
    .canonicalize_nans = canonicalize_nans,
    .step_arrays = step_arrays,
    .track_extremes = track_extremes,
    .track_energy = track_energy,
    .find_stopped = find_stopped,
    .apply_wall = apply_wall,
};
