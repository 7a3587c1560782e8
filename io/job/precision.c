/* Loads a run's bodies in float64 if nobody named a precision and float32 falls short, and marks the rows in
 * which float32 did. */
#include "io/job/parts.h"

#include <kickdrift/private.h>

#include "io/description/description.h"

/* Where bodies differ in their numbers of steps, each one's follows from the duration. */
static double common_steps(const kdk_job *job)
{
    return job->schedule.steps == NOT_GIVEN ? 0 : (double)job->schedule.steps;
}

static double duration(const kdk_job *job, double end)
{
    const bool counts = job->schedule.steps == NOT_GIVEN && !job->options.adapts;
    return counts ? fabs(end - job->schedule.period.start) / scale_of(&job->partition, "T") : 0;
}

/* It is the same on all ranks. */
static bool find_shortfall(kdk_job *job, double *cause)
{
    char refusal[MESSAGE_SIZE];
    *cause = options_halve_steps(&job->options) ? KDK_HIDES_ERRORS : KDK_OUT_OF_RANGE;
    if (options_halve_steps(&job->options)) return true;
    if (!kdkio_load_at_scale(job)) return kdkio_retract_failure(KDK_ERROR_RANGE, refusal);
    kdk_shortfall found;
    if (!kdkio_library_ok(kdk_system_find_shortfall(job->partition.system, common_steps(job),
                                                    duration(job, job->schedule.period.end),
                                                    (double)job->partition.total, &found)))
        return false;
    *cause = found;
    return kdkio_ranks_max(&job->ranks, cause, 1);
}

bool kdkio_load_in_precision(kdk_job *job)
{
    struct options *options = &job->options;
    double cause = 0;
    options->may_widen = !job->resumed && !json_object_get(job->complete, "precision");
    if (options->may_widen && (kdkio_forces_give_paths(&job->forces) || has_setting(options, "systems")))
        options->may_widen = false, options->precision = KDK_FLOAT64;
    if (options->may_widen ? !find_shortfall(job, &cause) : !kdkio_load_in_range(job)) return false;
    if (cause) {
        job->restart.shortfall = (int64_t)cause;
        options->precision = KDK_FLOAT64;
        if (!kdkio_load_at_scale(job)) return false;
    }
    /* What is stored names the precision that ran. */
    return kdkio_description_suggest(job->restart.description, "precision",
                                     kdk_precision_name(options->precision));
}

/* A mark lasts, so ever rarer frames are enough. */
bool kdkio_mark_shortfalls(const kdk_job *job, const struct goal *goal, kdk_system *sample)
{
    const int64_t frame = job->restart.frames_done;
    if (!goal->final && (frame == 0 || frame & (frame - 1))) return true;
    const double steps = fmin(common_steps(job), goal->final ? INFINITY : (double)job->restart.steps),
                 lasts = duration(job, goal->final ? job->schedule.period.end : goal->time);
    return kdkio_library_ok(kdk_system_mark_shortfalls(job->partition.system, steps, lasts)) &&
           (goal->final || !sample || kdkio_library_ok(kdk_system_mark_shortfalls(sample, steps, lasts)));
}

const char *kdkio_why_widened(const kdk_job *job)
{
    switch (job->restart.shortfall) {
    case KDK_ROUNDS_MOTION_AWAY: return "float32 would round some of the motion away";
    case KDK_OUT_OF_RANGE: return "float32 may overflow or underflow";
    case KDK_FEIGNS_CHAOS: return "in float32 rounding passes for weak chaos";
    case KDK_HIDES_ERRORS: return "in float32 rounding hides the error that a tolerance bounds";
    default: return NULL;
    }
}
