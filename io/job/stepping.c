#include "io/job/stepping.h"

#include <math.h>
#include <time.h>

#include "io/base/failure.h"
#include "io/checkpoint/reader.h"
#include "io/checkpoint/spool.h"
#include "io/checkpoint/writer.h"
#include "io/job/other_side.h"

/* With a checkpoint, a run goes in stretches of about this long, after which all ranks are at one step. */
static const double STRETCH_SECONDS = 0.4, MOST_STRETCH_GROWTH = 8, MOST_STRETCH_STEPS = 0x1p50;

struct stepper {
    struct course course;
    struct spool spool;
    double fraction;             /* of the run that is done */
    double call_start, call_end; /* the same, before and after the present call */
    bool cancelled;
    int64_t stretch_steps;
    double seconds, call_time, checkpoint_time;
};

/* On a clock that never jumps. */
static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool checkpoint_is_due(const struct stepper *stepper)
{
    return seconds_now() - stepper->checkpoint_time >= stepper->course.options->checkpoint_every;
}

/* Tells the host how far the run is. One wish to cancel is enough. */
static bool is_cancelled(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    if (!stepper->cancelled && course->observer)
        stepper->cancelled = course->observer(course->observer_context, stepper->fraction) != 0;
    return stepper->cancelled;
}

static bool fail_cancelled(void)
{
    return fail_with(KDK_CANCELLED, "the job was cancelled");
}

static int observe(void *context, double fraction)
{
    struct stepper *stepper = context;
    stepper->fraction = stepper->call_start + fraction * (stepper->call_end - stepper->call_start);
    bool cancelled = is_cancelled(stepper);
    if (!stepper->course.options->checkpoint) return cancelled;
    if (stepper->course.share->ranks->count == 1) return cancelled || checkpoint_is_due(stepper);
    /* Ranks can pause on their own only if bodies need not be at one step. */
    return stepper->course.options->adapts && seconds_now() - stepper->call_time >= STRETCH_SECONDS;
}

static bool is_finished(const struct course *course)
{
    return (size_t)course->bookmark->frames_done >= course->schedule->frames;
}

static bool gather_warnings(const struct course *course)
{
    return kdkio_warnings_gather(&course->bookmark->warnings, course->share->system, course->share->ranks);
}

static bool save(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    bool saved = kdkio_spool_sync(&stepper->spool, course->bookmark) && gather_warnings(course) &&
                 kdkio_checkpoint_write(course->options->checkpoint, course->bookmark, is_finished(course),
                                        course->share, course->start);
    stepper->checkpoint_time = seconds_now();
    return saved;
}

/* Between two calls: answers a wish to cancel, and writes a checkpoint that is due. */
static bool take_stock(struct stepper *stepper)
{
    if (!stepper->course.options->checkpoint) return !is_cancelled(stepper) || fail_cancelled();
    enum { CANCELLED, DUE, REASONS };
    double reasons[REASONS] = {is_cancelled(stepper), checkpoint_is_due(stepper)};
    if (!kdkio_ranks_max(stepper->course.share->ranks, reasons, REASONS) ||
        ((reasons[CANCELLED] || reasons[DUE]) && !save(stepper)))
        return false;
    return !reasons[CANCELLED] || fail_cancelled();
}

static bool resize_stretch(struct stepper *stepper, double seconds)
{
    if (!kdkio_ranks_max(stepper->course.share->ranks, &seconds, 1)) return false;
    double growth =
        fmin(fmin(STRETCH_SECONDS, stepper->course.options->checkpoint_every) / seconds, MOST_STRETCH_GROWTH);
    stepper->stretch_steps = (int64_t)fmin(ceil(growth * (double)stepper->stretch_steps), MOST_STRETCH_STEPS);
    return true;
}

static double fraction_done(const struct schedule *schedule, int64_t steps, int64_t frames)
{
    return schedule->steps > 0 ? (double)steps / (double)schedule->steps
                               : (double)frames / (double)schedule->frames;
}

/* One call of the library, timed. A sample that there is already is moved on. */
static kdk_status call_library(struct stepper *stepper, kdk_system *system, const struct goal *goal,
                               kdk_system **sample)
{
    stepper->call_time = seconds_now();
    kdk_status status = !goal->by_time ? kdk_system_step(system, goal->step - stepper->course.bookmark->steps)
                        : !goal->final ? (*sample ? kdk_system_sample_again(system, goal->time, *sample)
                                                  : kdk_system_sample(system, goal->time, sample))
                        : stepper->course.options->adapts ? kdk_system_step_to_end(system)
                                                          : kdk_system_step_to(system, goal->time);
    stepper->seconds += seconds_now() - stepper->call_time;
    return status;
}

static kdk_status step_towards(struct stepper *stepper, const struct goal *goal, kdk_system **sample)
{
    struct bookmark *bookmark = stepper->course.bookmark;
    kdk_system *system = stepper->course.share->system;
    stepper->call_start = fraction_done(stepper->course.schedule, bookmark->steps, bookmark->frames_done);
    stepper->call_end = fraction_done(stepper->course.schedule, goal->step, bookmark->frames_done + 1);
    int64_t before = kdk_system_steps(system);
    kdk_status status = call_library(stepper, system, goal, sample);
    int64_t after = kdk_system_steps(system);
    bookmark->steps = after < 0 || bookmark->steps < 0 ? NOT_GIVEN : bookmark->steps + after - before;
    if (status == KDK_OK) stepper->fraction = stepper->call_end;
    return status;
}

static bool reach(struct stepper *stepper, const struct goal *goal, kdk_system **sample)
{
    for (;;) {
        struct goal stretch = {.step = stepper->course.bookmark->steps + stepper->stretch_steps};
        bool stops_short =
            stepper->course.options->checkpoint && goal->step != NOT_GIVEN && stretch.step < goal->step;
        double seconds = stepper->seconds;
        kdk_status status = step_towards(stepper, stops_short ? &stretch : goal, sample);
        if (status != KDK_CANCELLED && !kdkio_library_ok(status)) return false;
        double unfinished = stops_short || status == KDK_CANCELLED;
        if (stepper->course.options->checkpoint && stepper->course.options->adapts &&
            !kdkio_ranks_max(stepper->course.share->ranks, &unfinished, 1))
            return false;
        if (!unfinished) return true;
        if ((stops_short && !resize_stretch(stepper, stepper->seconds - seconds)) || !take_stock(stepper))
            return false;
    }
}

static bool write_block(void *context, const struct buffer *message)
{
    struct stepper *stepper = context;
    const struct course *course = &stepper->course;
    struct rows rows;
    return (!is_cancelled(stepper) || fail_cancelled()) &&
           kdkio_frame_decode(course->plan, course->schedule, message, &rows) &&
           kdkio_output_write(course->output, rows);
}

static bool keep_block(void *context, const struct buffer *message)
{
    struct stepper *stepper = context;
    return stepper->course.options->checkpoint ? kdkio_spool_append(&stepper->spool, message)
                                               : write_block(stepper, message);
}

/* No checkpoint holds this side of the run, so the bodies at their start stay the last one. */
static int observe_other_side(void *context, double fraction)
{
    struct stepper *stepper = context;
    stepper->fraction = stepper->call_start + fraction * (stepper->call_end - stepper->call_start);
    return is_cancelled(stepper);
}

static bool reach_behind(void *context, kdk_system *system, const struct goal *goal, kdk_system **sample)
{
    struct stepper *stepper = context;
    stepper->call_start = stepper->call_end;
    stepper->call_end += 1 / (double)stepper->course.schedule->frames;
    kdk_system_observe(system, observe_other_side, stepper);
    kdk_status status = call_library(stepper, system, goal, sample);
    return status == KDK_CANCELLED ? fail_cancelled() : kdkio_library_ok(status);
}

/* Leaves the last frame in the system. */
static bool step_through_frames(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    if (course->schedule->behind && !course->bookmark->frames_done) {
        if (!kdkio_take_frames_behind(course, reach_behind, stepper, keep_block, stepper)) return false;
        course->bookmark->frames_done = (int64_t)course->schedule->behind;
    }
    kdk_system *sample = NULL;
    bool done = true;
    while (done && !is_finished(course)) {
        size_t frame = (size_t)course->bookmark->frames_done;
        struct goal goal = kdkio_schedule_goal(course->schedule, frame);
        done = reach(stepper, &goal, &sample) &&
               (goal.final ||
                kdkio_frame_collect(course->plan, course->share, sample ? sample : course->share->system,
                                    frame, keep_block, stepper));
        course->bookmark->frames_done += done;
        done = done && (goal.final || take_stock(stepper));
    }
    kdk_system_destroy(sample);
    return done;
}

static bool writes_files(const struct course *course)
{
    return course->share->ranks->index == 0;
}

/* The agreement tells every rank of a failure before any starts on a long run. */
static bool open_output(const struct course *course)
{
    return (!writes_files(course) || kdkio_output_open(course->output)) &&
           kdkio_ranks_agree(course->share->ranks);
}

static bool finish_output(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    const struct share *share = course->share;
    stepper->fraction = 1;
    /* Only rank 0 need have a sink. */
    double wanted = course->options->output || course->output->sink;
    if (is_cancelled(stepper)) return fail_cancelled();
    return kdkio_ranks_max(share->ranks, &wanted, 1) &&
           (!wanted ||
            (kdkio_spool_replay(&stepper->spool, 0, stepper->spool.summed.size, write_block, stepper) &&
             kdkio_frame_collect(course->plan, share, share->system, course->schedule->frames - 1,
                                 write_block, stepper) &&
             kdkio_output_commit(course->output)));
}

/* Another run may have written the checkpoint since we looked at it, and its spool must then stay as it is.
 */
static bool claim_spool(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    const char *path = course->options->checkpoint;
    return !writes_files(course) ||
           ((course->schedule->frames == 1 || kdkio_spool_open(&stepper->spool, path, course->bookmark)) &&
            (course->resumed ? kdkio_checkpoint_check_unchanged(path, course->bookmark)
                             : kdkio_checkpoint_check(path)));
}

/* A new run saves before it empties the spool, which an older checkpoint of that name still needs. Every run
 * saves before it writes its output, so that a failure there costs no steps. */
static bool run_with_checkpoint(struct stepper *stepper)
{
    const struct course *course = &stepper->course;
    return claim_spool(stepper) && (course->resumed || save(stepper)) &&
           kdkio_spool_wind(&stepper->spool, course->bookmark) &&
           (is_finished(course) || (take_stock(stepper) && step_through_frames(stepper) && save(stepper))) &&
           open_output(course);
}

bool kdkio_step_to_end(const struct course *course, double *seconds)
{
    struct stepper stepper = {.course = *course, .stretch_steps = 1, .checkpoint_time = seconds_now()};
    stepper.fraction =
        fraction_done(course->schedule, course->bookmark->steps, course->bookmark->frames_done);
    if (!gather_warnings(course)) return false;
    /* The observer hears of the run before any file is written. */
    is_cancelled(&stepper);
    kdk_system_observe(course->share->system, observe, &stepper);
    bool done = (course->options->checkpoint
                     ? run_with_checkpoint(&stepper)
                     : take_stock(&stepper) && open_output(course) && step_through_frames(&stepper)) &&
                finish_output(&stepper) && gather_warnings(course);
    kdk_system_observe(course->share->system, NULL, NULL);
    kdkio_spool_close(&stepper.spool);
    *seconds = stepper.seconds;
    return done;
}
