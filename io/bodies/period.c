/* Where a run starts and ends, when its bodies have times of their own; and tells the system its end. */
#include "io/bodies/bodies.h"

#include <math.h>
#include <string.h>

#include "io/base/failure.h"

/* Each is a maximum over all bodies. The last four are for a fixed step: its sign, and the way to the end. */
enum {
    LATEST_START,
    MINUS_EARLIEST_START,
    LATEST_END,
    MINUS_EARLIEST_END,
    MOST_FORWARD,
    MOST_BACK,
    LARGEST_DT,
    MINUS_LEAST_DT,
    MOST_ALONG,
    MINUS_FIRST_AGAINST,
    BOUNDS
};

static bool find_bounds(const struct partition *partition, const struct options *options,
                        double bounds[BOUNDS])
{
    const double tick = scale_of(partition, "T");
    for (int i = 0; i < BOUNDS; i++) bounds[i] = -INFINITY;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, partition->count)); done += count) {
        double starts[BLOCK_ROWS], steps[BLOCK_ROWS], *ends = partition->scratch;
        if (!kdkio_partition_get(partition, KDK_TIME, done, starts) ||
            (options->dt.column && !kdkio_partition_get(partition, KDK_DT, done, steps)) ||
            (options->until.column && !kdkio_partition_get(partition, KDK_END_TIME, done, ends)))
            return false;
        for (size_t i = 0; i < count; i++) {
            const double start = starts[i] * tick,
                         end = options->until.column ? ends[i] * tick : options->until.value,
                         dt = options->dt.column ? steps[i] : options->dt.value,
                         along = dt < 0 ? start - end : end - start,
                         against = along < 0 ? -(double)(partition->first + done + i) : -INFINITY;
            const double own[BOUNDS] = {start,       -start, end, -end,  end - start,
                                        start - end, dt,     -dt, along, against};
            for (int k = 0; k < BOUNDS; k++) bounds[k] = fmax(bounds[k], own[k]);
        }
    }
    return kdkio_ranks_max(partition->ranks, bounds, BOUNDS);
}

/* A body goes toward an end of its own. But one end gives the run one direction, and a body whose start lies
 * past it never sets out. */
static int adaptive_direction(const struct options *options, const double bounds[BOUNDS])
{
    bool forward = bounds[MOST_FORWARD] > 0, back = bounds[MOST_BACK] > 0;
    if (forward != back) return forward ? 1 : -1;
    return forward && options->until.column ? 0 : options_heading(options) < 0 ? -1 : 1;
}

static int either_way(const struct options *options, const double bounds[BOUNDS], int direction)
{
    if (!options_want_snapshots(options))
        return bounds[MOST_FORWARD] > 0 && bounds[MOST_BACK] > 0 ? 0 : direction;
    const double span = options_at_count(options) ? options->until.value - options_at(options, 0) : 0;
    return span != 0 ? (span > 0) - (span < 0) : direction;
}

/* The same holds for a fixed step, but its sign chooses. If no body would set out, that sign is a mistake. */
static bool follow_dt(const struct options *options, const double bounds[BOUNDS], int *direction)
{
    *direction = (bounds[LARGEST_DT] > 0) - (bounds[MINUS_LEAST_DT] > 0);
    return isinf(bounds[MINUS_FIRST_AGAINST]) ||
           (!options->until.column && options_give_ends(options) && *direction && bounds[MOST_ALONG] >= 0) ||
           fail_usage("`dt` leads body %.0f away from `until`: a run back in time needs a negative step",
                      fabs(bounds[MINUS_FIRST_AGAINST]));
}

bool kdkio_settle_period(const struct partition *partition, struct period *period)
{
    const struct options *options = partition->options;
    if (options_differ_in_time(options) && is_given(options->until)) {
        double bounds[BOUNDS];
        if (!find_bounds(partition, options, bounds)) return false;
        int direction = adaptive_direction(options, bounds);
        /* Among given paths a start is only the epoch at which a state is known. */
        const bool is_either_way =
            options->adapts && !options->until.column && kdkio_forces_give_paths(partition->forces);
        if (is_either_way) direction = either_way(options, bounds, direction);
        if (!options->adapts && !follow_dt(options, bounds, &direction)) return false;
        *period =
            direction < 0
                ? (struct period){bounds[LATEST_START], -bounds[MINUS_EARLIEST_END], .direction = direction}
                : (struct period){-bounds[MINUS_EARLIEST_START], bounds[LATEST_END], .direction = direction};
        period->goes_both_ways = is_either_way && options_want_snapshots(options);
        period->last_start = direction < 0 ? -bounds[MINUS_EARLIEST_START] : bounds[LATEST_START];
    }
    return !options_give_ends(options) || options->until.column ||
           kdkio_library_ok(kdk_system_set_end(partition->system, period->end / scale_of(partition, "T"),
                                               period->direction));
}
