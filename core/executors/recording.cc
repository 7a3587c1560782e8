/* The very sources of the steppers and watchers, read as C++ so that their operators record themselves: see
 * simd/gpu.h. This is compiled once for each width, with -fpermissive for what C allows. */
#include "simd/lanes.h"

#include <kickdrift/tables.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The system's own atomics are not touched here. */
typedef bool atomic_bool;
typedef size_t atomic_size_t;
#define IS_FIRST_VARIANT 0

extern "C" {
#include "core/base/mix.h"
#include "core/executors/recording.h"
#include "core/graph/features.h"
#include "core/law/changes.h"
#include "core/law/joined_force.h"
#include "core/law/paths.h"
#include "core/law/strides.h"
#include "core/state/bodies.h"
#include "core/state/outputs.h"
#include "core/state/radii.h"
#include "core/steppers/controller.h"
#include "core/steppers/fixed_step.h"
#include "core/steppers/mapping.h"
#include "core/steppers/runge_kutta.h"
#include "core/steppers/splitting.h"
#include "core/tile/equations.h"
#include "core/watchers/drift.h"
#include "core/watchers/nearest.h"

#include "core/events/search.c"
#include "core/steppers/adaptive.c"
#include "core/steppers/kepler_drift.c"
#include "core/steppers/stages.c"
#include "core/steppers/variational.c"
#include "core/tile/ephemeris_lanes.c"
#include "core/tile/kernels.c"
#include "core/tile/placement.c"
}

/* clang-format off */
namespace interpreter {
extern "C" const kdk_kernels VARIANT(kdki_interpreter);
#include "core/graph/interpreter.c"
}

namespace {
namespace embedded_pairs {
#include "core/steppers/embedded.c"
}
namespace taylor_series {
#include "core/steppers/taylor.c"
}
namespace wisdom_holman {
#include "core/steppers/wisdom_holman.c"
}
namespace stops_watcher {
#include "core/watchers/stops.c"
}
namespace flybys_watcher {
#include "core/watchers/flybys.c"
}
namespace walls_watcher {
#include "core/watchers/walls.c"
}
namespace section_watcher {
#include "core/watchers/section.c"
}
namespace extremes_watcher {
#include "core/watchers/extremes.c"
}
namespace pericenters_watcher {
#include "core/watchers/pericenters.c"
}
namespace closest_watcher {
#include "core/watchers/closest.c"
}
namespace energy_watcher {
#include "core/watchers/energy.c"
}
namespace jacobi_watcher {
#include "core/watchers/jacobi.c"
}
namespace lz_watcher {
#include "core/watchers/lz.c"
}
namespace derivatives_watcher {
#include "core/watchers/derivatives.c"
}
namespace chaos_watcher {
#include "core/watchers/chaos.c"
}
/* clang-format on */

/* The build's list, so that a watcher which is missing above stops the build. */
#define WATCHER(name) &name##_watcher::VARIANT(kdki_##name),
const variant parts = {&VARIANT(kdki_row_kernels),
                       &VARIANT(kdki_event_kernels),
                       {&kdki_splitting, &kdki_runge_kutta, &embedded_pairs::VARIANT(kdki_embedded),
                        &wisdom_holman::VARIANT(kdki_wisdom_holman), &taylor_series::VARIANT(kdki_taylor)},
                       {EACH_WATCHER}};

#include "core/executors/device_loop.h"
} // namespace

const recording_variant VARIANT(kdki_recording) = {&parts, record};
