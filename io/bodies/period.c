#include "io/bodies/period.h"

#include <math.h>
#include <string.h>

#include "io/base/failure.h"

/* Each is a maximum over all bodies. */
enum { LATEST_START, MINUS_EARLIEST_START, LATEST_END, MINUS_EARLIEST_END, MOST_FORWARD, MOST_BACK, BOUNDS };

static bool find_bounds(const struct share *share, const struct options *options, double bounds[BOUNDS])
{
    for (int i = 0; i < BOUNDS; i++) bounds[i] = -INFINITY;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, share->count)); done += count) {
        double starts[BLOCK_ROWS];
        if (!kdkio_share_get(share, share->system, KDK_TIME, done, count)) return false;
        memcpy(starts, share->scratch, count * sizeof *starts);
        if (options->until.column && !kdkio_share_get(share, share->system, KDK_END_TIME, done, count))
            return false;
        for (size_t body = 0; body < count; body++) {
            double start = starts[body],
                   end = options->until.column ? share->scratch[body] : options->until.value;
            const double own[BOUNDS] = {start, -start, end, -end, end - start, start - end};
            for (int i = 0; i < BOUNDS; i++) bounds[i] = fmax(bounds[i], own[i]);
        }
    }
    return kdkio_ranks_max(share->ranks, bounds, BOUNDS);
}

/* A body goes toward an end of its own. But one end gives the run one direction, and a body whose start lies
 * past it never sets out. */
static int direction_of(const struct options *options, const double bounds[BOUNDS])
{
    bool forward = bounds[MOST_FORWARD] > 0, back = bounds[MOST_BACK] > 0;
    if (forward != back) return forward ? 1 : -1;
    return forward && options->until.column ? 0 : options_heading(options) < 0 ? -1 : 1;
}

bool kdkio_settle_period(const struct share *share, const struct options *options, struct period *period)
{
    double bounds[BOUNDS];
    if (options->t0.column || options->until.column) {
        if (!find_bounds(share, options, bounds)) return false;
        int direction = direction_of(options, bounds);
        *period = direction < 0
                      ? (struct period){bounds[LATEST_START], -bounds[MINUS_EARLIEST_END], direction}
                      : (struct period){-bounds[MINUS_EARLIEST_START], bounds[LATEST_END], direction};
    }
    return !options->adapts || options->until.column ||
           kdkio_library_ok(kdk_system_set_end(share->system, period->end, period->direction));
}
