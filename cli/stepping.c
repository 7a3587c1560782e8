#include "cli/stepping.h"

#include <math.h>
#include <unistd.h>

#include "cli/checkpoint.h"
#include "cli/frame.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/report.h"
#include "cli/spool.h"

/* With a checkpoint, a run goes in legs of about this long, after which all ranks are at one step. */
static const double LEG_SECONDS = 0.4, MOST_LEG_GROWTH = 8, MOST_LEG_STEPS = 0x1p50;

struct stepper {
    struct job *job;
    struct output output;
    struct spool spool;
    struct progress progress;
    double call_start, call_end; /* the parts of the run that are done before and after the present call */
    int64_t leg_steps;
    double checkpoint_time;
};

static bool checkpoint_is_due(const struct stepper *stepper)
{
    return seconds_now() - stepper->checkpoint_time >= stepper->job->options.checkpoint_every;
}

static int observe(void *context, double fraction)
{
    struct stepper *stepper = context;
    progress_update(&stepper->progress,
                    stepper->call_start + fraction * (stepper->call_end - stepper->call_start));
    if (!stepper->job->options.checkpoint) return pending_interrupt();
    /* Ranks that cancelled on their own would stop at different steps. */
    return ranks_count() == 1 && (pending_interrupt() || checkpoint_is_due(stepper));
}

static bool save(struct stepper *stepper)
{
    bool saved = spool_sync(&stepper->spool, &stepper->job->bookmark) && checkpoint_write(stepper->job);
    stepper->checkpoint_time = seconds_now();
    return saved;
}

/* Between two calls: answers a signal, and writes a checkpoint that is due. */
static bool take_stock(struct stepper *stepper)
{
    const char *checkpoint = stepper->job->options.checkpoint;
    if (!checkpoint) return !pending_interrupt() || fail_interrupted(pending_interrupt(), NULL);
    enum { SIGNAL, DUE, REASONS };
    double reasons[REASONS] = {pending_interrupt(), checkpoint_is_due(stepper)};
    if (!ranks_max(reasons, REASONS) || ((reasons[SIGNAL] || reasons[DUE]) && !save(stepper))) return false;
    return !reasons[SIGNAL] || fail_interrupted((int)reasons[SIGNAL], checkpoint);
}

static bool resize_leg(struct stepper *stepper, double seconds)
{
    if (!ranks_max(&seconds, 1)) return false;
    double growth =
        fmin(fmin(LEG_SECONDS, stepper->job->options.checkpoint_every) / seconds, MOST_LEG_GROWTH);
    stepper->leg_steps = (int64_t)fmin(ceil(growth * (double)stepper->leg_steps), MOST_LEG_STEPS);
    return true;
}

static double part_done(const struct job *job, int64_t steps, size_t frames)
{
    return job->schedule.steps > 0 ? (double)steps / (double)job->schedule.steps
                                   : (double)frames / (double)job->schedule.frames;
}

/* One call of the library, timed and counted. */
static kdk_status step_towards(struct stepper *stepper, const struct goal *goal, kdk_system **sample)
{
    struct job *job = stepper->job;
    struct bookmark *bookmark = &job->bookmark;
    stepper->call_start = part_done(job, bookmark->steps, bookmark->frames_done);
    stepper->call_end = part_done(job, goal->step, bookmark->frames_done + 1);
    int64_t before = kdk_system_steps(job->system);
    double start = seconds_now();
    kdk_status status = !goal->by_time ? kdk_system_step(job->system, goal->step - bookmark->steps)
                        : goal->final  ? kdk_system_step_to(job->system, goal->time)
                                       : kdk_system_sample(job->system, goal->time, sample);
    job->seconds += seconds_now() - start;
    int64_t after = kdk_system_steps(job->system);
    bookmark->steps = after < 0 || bookmark->steps < 0 ? NOT_GIVEN : bookmark->steps + after - before;
    return status;
}

static bool reach(struct stepper *stepper, const struct goal *goal, kdk_system **sample)
{
    struct job *job = stepper->job;
    for (;;) {
        struct goal leg = {.step = job->bookmark.steps + stepper->leg_steps};
        bool is_leg = job->options.checkpoint && goal->step != NOT_GIVEN && leg.step < goal->step;
        double seconds = job->seconds;
        kdk_status status = step_towards(stepper, is_leg ? &leg : goal, sample);
        if (status != KDK_CANCELLED && (status != KDK_OK || !is_leg)) return library_ok(status);
        if ((is_leg && !resize_leg(stepper, job->seconds - seconds)) || !take_stock(stepper)) return false;
    }
}

static bool take_snapshot(struct stepper *stepper, kdk_system *system)
{
    struct job *job = stepper->job;
    size_t frame = job->bookmark.frames_done;
    return job->options.checkpoint ? frame_collect(job, system, frame, spool_append, &stepper->spool)
                                   : frame_collect(job, system, frame, output_accept, &stepper->output);
}

/* Leaves the last frame in the system. */
static bool step_through_frames(struct stepper *stepper)
{
    struct job *job = stepper->job;
    while (job->bookmark.frames_done < job->schedule.frames) {
        struct goal goal = schedule_goal(&job->schedule, job->bookmark.frames_done);
        kdk_system *sample = NULL;
        bool done = reach(stepper, &goal, &sample) &&
                    (goal.final || take_snapshot(stepper, sample ? sample : job->system));
        kdk_system_destroy(sample);
        if (!done) return false;
        job->bookmark.frames_done++;
        progress_update(&stepper->progress, stepper->call_end);
        if (!goal.final && !take_stock(stepper)) return false;
    }
    return true;
}

static bool finish_output(struct stepper *stepper)
{
    struct job *job = stepper->job;
    progress_clear(&stepper->progress);
    return (!job->options.output && !job->options.plot) ||
           (spool_replay(&stepper->spool, output_accept, &stepper->output) &&
            frame_collect(job, job->system, job->schedule.frames - 1, output_accept, &stepper->output) &&
            output_commit(&stepper->output));
}

/* A new run saves before it empties the spool, which an older checkpoint of that name still needs. Every run
 * saves before it writes its output, so that a failure there costs no steps. */
static bool run_with_checkpoint(struct stepper *stepper)
{
    struct job *job = stepper->job;
    bool resumed = job->bodies.record_size, finished = job->bookmark.frames_done == job->schedule.frames;
    return (resumed || save(stepper)) && spool_open(&stepper->spool, job) &&
           (finished || (step_through_frames(stepper) && save(stepper))) &&
           output_open(&stepper->output, job) && finish_output(stepper);
}

static bool run_without_checkpoint(struct stepper *stepper)
{
    /* The sum is of nothing: it tells every rank of a failure before any starts on a long run. */
    uint64_t nothing = 0;
    return output_open(&stepper->output, stepper->job) && ranks_sum(&nothing, 1) &&
           step_through_frames(stepper) && finish_output(stepper);
}

static bool rows_reach_terminal(const struct options *options)
{
    return options_want_snapshots(options) && is_standard_stream(options->output) && isatty(STDOUT_FILENO);
}

bool job_step_to_end(struct job *job)
{
    struct stepper stepper = {.job = job, .leg_steps = 1, .checkpoint_time = seconds_now()};
    stepper.progress = progress_start(ranks_index() == 0 && !rows_reach_terminal(&job->options),
                                      part_done(job, job->bookmark.steps, job->bookmark.frames_done));
    interrupts_defer();
    kdk_system_observe(job->system, observe, &stepper);
    bool done = job->options.checkpoint ? run_with_checkpoint(&stepper) : run_without_checkpoint(&stepper);
    kdk_system_observe(job->system, NULL, NULL);
    progress_clear(&stepper.progress);
    output_close(&stepper.output);
    spool_close(&stepper.spool);
    return done;
}
