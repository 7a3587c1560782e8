/* The very sources of the steppers and watchers, read as C++ so that their operators record themselves: see
 * simd/gpu.h. This is compiled once for each width, with -fpermissive for what C allows. */
#include "simd/lanes.h"

#include <kickdrift/tables.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The system's own atomics are not touched here. */
typedef bool atomic_bool;
typedef size_t atomic_size_t;
#define IS_FIRST_VARIANT 0

extern "C" {
#include "core/base/mix.h"
#include "core/law/changes.h"
#include "core/executors/recording.h"
#include "core/steppers/fixed_step.h"
#include "core/state/bodies.h"
#include "core/state/box.h"
#include "core/state/outputs.h"
#include "core/steppers/controller.h"
#include "core/steppers/mapping.h"
#include "core/steppers/runge_kutta.h"
#include "core/steppers/splitting.h"
#include "core/tile/changing.h"
#include "core/tile/sources.h"
#include "core/watchers/drift.h"
#include "core/watchers/inside.h"
#include "core/watchers/measure.h"

#include "core/steppers/kepler_drift.c"
#include "core/steppers/stages.c"
#include "core/tile/kernels.c"
#include "core/tile/placement.c"
#include "core/tile/ephemeris_lanes.c"
}

/* clang-format off */
namespace {
namespace embedded_pairs {
#include "core/steppers/embedded.c"
}
namespace wisdom_holman {
#include "core/steppers/wisdom_holman.c"
}
namespace walls {
#include "core/watchers/walls.c"
}
namespace bounces {
#include "core/watchers/bounces.c"
}
namespace stops {
#include "core/watchers/stops.c"
}
namespace extremes {
#include "core/watchers/extremes.c"
}
namespace pericenters {
#include "core/watchers/pericenters.c"
}
namespace energy {
#include "core/watchers/energy.c"
}
namespace jacobi {
#include "core/watchers/jacobi.c"
}
namespace chaos {
#include "core/watchers/chaos.c"
}
/* clang-format on */

#define WATCHER(name) &name::VARIANT(kdki_##name)
const variant parts = {&VARIANT(kdki_row_kernels),
                       {&kdki_splitting, &kdki_runge_kutta, &embedded_pairs::VARIANT(kdki_embedded),
                        &wisdom_holman::VARIANT(kdki_wisdom_holman)},
                       {WATCHER(walls), WATCHER(bounces), WATCHER(stops), WATCHER(extremes),
                        WATCHER(pericenters), WATCHER(energy), WATCHER(jacobi), WATCHER(chaos)}};

#include "core/executors/device_loop.h"
} // namespace

const recording_variant VARIANT(kdki_recording) = {&parts, record};
