#include "io/job/parts.h"

#include <inttypes.h>
#include <kickdrift/private.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With a relative error beyond this, a position has no good digit. */
static const double LARGE_ERROR = 0.1;

static const char NEVER_STARTED[] =
    "their `t0` is past `until`; the sign of `dt` chooses the run's direction";
static const char OTHER_WAY[] = "their `t0` is past `until`, and one end gives the run one direction; with a "
                                "column for `until`, each body goes its own way";
static const char PASSED_CLOSE[] =
    "they came within a few Hill radii of a planet, or too near the star, where a fixed step cannot be "
    "trusted; run them again from their start, with `method` adaptive";

struct kdk_review {

    struct partition partition;
    struct energies start;
    struct warnings warnings;
    bool has_ended;
};

static bool count_statuses(const struct partition *partition, uint64_t counts[STATUSES])
{
    for (size_t done = 0, count; (count = kdkio_block_rows(done, partition->count)); done += count) {
        if (!kdkio_partition_get(partition, KDK_STATUS, done, partition->scratch)) return false;
        for (size_t i = 0; i < count; i++) {
            const int status = (int)partition->scratch[i];
            if (status >= STATUSES) counts[kdk_body_without_doubt(status)]++;
            counts[status < STATUSES ? status : kdk_body_doubt(status)]++;
        }
    }
    return kdkio_ranks_sum(partition->ranks, counts, STATUSES);
}

static bool warn_of_statuses(struct warnings *warnings, const struct diagnostics *diagnostics, size_t bodies,
                             bool adapts, bool has_tree)
{
    static const struct {
        kdk_body_status status;
        const char *cure[2]; /* with a fixed step, and with adaptive ones */
    } cures[] = {
        {KDK_BODY_NONFINITE,
         {"a smaller `dt` or `precision` float64 may help", "they were so from the start"}},
        {KDK_BODY_UNCONVERGED,
         {"a higher order, more `max_halvings`, float64 or `method` adaptive may help",
          "they met a point where the force is not finite, the time is so large that its rounding shows, or "
          "they need more than `max_steps`; run them again from their start"}},
        {KDK_BODY_WAITING, {NEVER_STARTED, OTHER_WAY}},
        {KDK_BODY_ENCOUNTER, {PASSED_CLOSE, PASSED_CLOSE}},
        {KDK_BODY_UNRESOLVED,
         {"the step is too long for their orbits, or the precision too low; without `dt` and `method`, each "
          "body chooses its own steps, in float64",
          "their orbits are lost in the rounding of their positions; move the origin nearer to them"}},
    };
    for (size_t i = 0; i < sizeof cures / sizeof *cures; i++) {
        uint64_t count = diagnostics->statuses[cures[i].status];
        const char *cure = has_tree && cures[i].status == KDK_BODY_UNRESOLVED
                               ? "the step is too long for their orbits, or the precision too low; shorten "
                                 "`dt`, soften more, or use float64"
                               : cures[i].cure[adapts];
        if (count && !kdkio_warn_of(warnings, "%" PRIu64 " of %zu bodies ended with the status %s; %s", count,
                                    bodies, kdk_body_status_name(cures[i].status), cure))
            return false;
    }
    return true;
}

static bool has_estimates(const kdk_system *system)
{
    const kdk_output *output;
    for (size_t i = 0; (output = kdk_system_output(system, i)); i++)
        if (strcmp(output->name, "error") == 0) return true;
    return false;
}

static bool summarize_estimates(const struct partition *partition, double *errors,
                                struct diagnostics *diagnostics, struct warnings *warnings)
{
    uint64_t lost = 0;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, partition->count)); done += count) {
        if (!kdkio_partition_get(partition, KDK_ERROR_ESTIMATE, done, errors + done) ||
            !kdkio_partition_get(partition, KDK_STATUS, done, partition->scratch))
            return false;
        for (size_t i = 0; i < count; i++) {
            lost += errors[done + i] > LARGE_ERROR && partition->scratch[i] == KDK_BODY_OK;
            if (!isfinite(errors[done + i])) errors[done + i] = NAN;
        }
    }
    return kdkio_ranks_median_and_worst(partition->ranks, errors, partition->count,
                                        &diagnostics->error_median, &diagnostics->error_worst) &&
           kdkio_ranks_sum(partition->ranks, &lost, 1) &&
           (!lost ||
            kdkio_warn_of(warnings,
                          "%" PRIu64 " of %zu bodies ended with an estimated error over %g; a smaller "
                          "`tolerance` may help, unless their orbits are chaotic",
                          lost, partition->total, LARGE_ERROR));
}

bool kdkio_diagnose(const struct partition *partition, struct energies *start,
                    struct diagnostics *diagnostics, struct warnings *warnings)
{
    *diagnostics = (struct diagnostics){.error_median = NAN, .error_worst = NAN};
    const bool adapts = kdk_system_is_adaptive(partition->system),
               estimates = has_estimates(partition->system);
    if (!count_statuses(partition, diagnostics->statuses) ||
        !kdkio_energy_measure(start, partition, &diagnostics->energy))
        return false;
    double *errors = estimates ? kdkio_allocate(partition->count, sizeof *errors) : NULL;
    bool done = warn_of_statuses(warnings, diagnostics, partition->total, adapts,
                                 partition->forces && kdkio_forces_have_tree(partition->forces)) &&
                (!estimates || (errors && summarize_estimates(partition, errors, diagnostics, warnings)));
    free(errors);
    return done;
}

kdk_status kdk_review_begin(kdk_review **review, kdk_system *system)
{
    kdk_review *made = given(review && system) ? kdkio_allocate(1, sizeof *made) : NULL;
    if (!made) return kdkio_conclude();
    const size_t count = kdk_system_count(system), block = BLOCK_ROWS * (size_t)kdk_system_dimension(system);
    static const kdk_ranks alone = {.count = 1};
    made->partition = (struct partition){.ranks = &alone, .total = count, .count = count, .system = system};
    /* Adaptive steps have no use for the energy. */
    if ((made->partition.scratch = kdkio_allocate(block, sizeof(double))) &&
        kdkio_library_ok(kdk_system_review(system, true, 0)) &&
        (kdk_system_is_adaptive(system) || (kdkio_energy_reserve(&made->start, &made->partition) &&
                                            kdkio_energy_note_start(&made->start, &made->partition))))
        *review = made;
    else
        kdk_review_destroy(made);
    return kdkio_conclude();
}

kdk_status kdk_review_end(kdk_review *review)
{
    struct diagnostics diagnostics;
    if (given(review) && (!review->has_ended || fail_conflict("a review ends once"))) {
        review->has_ended = true;
        kdk_system *system = review->partition.system;
        if (kdkio_library_ok(kdk_system_check_resolution(system, review->start.values)) &&
            kdkio_library_ok(kdk_system_mark_shortfalls(system, NAN, 0)))
            kdkio_diagnose(&review->partition, &review->start, &diagnostics, &review->warnings);
        kdk_system_review(system, false, 0);
    }
    return kdkio_conclude();
}

const char *kdk_review_warning(const kdk_review *review, size_t index)
{
    return review ? kdkio_warning_at(&review->warnings, index) : NULL;
}

void kdk_review_destroy(kdk_review *review)
{
    if (!review) return;
    free(review->partition.scratch);
    kdkio_energy_free(&review->start);
    kdkio_warnings_free(&review->warnings);
    free(review);
}
