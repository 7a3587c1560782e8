#include "io/job/stepping.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "io/base/failure.h"
#include "io/checkpoint/journal.h"
#include "io/checkpoint/reader.h"
#include "io/checkpoint/writer.h"
#include "io/job/reverse_frames.h"

/* With a checkpoint, a run goes in segments of about this long, after which all ranks are at one step. */
static const double SEGMENT_SECONDS = 0.4, DEVICE_SEGMENT_SECONDS = 20, MOST_SEGMENT_GROWTH = 8,
                    MOST_SEGMENT_STEPS = 0x1p50;

struct driver {
    struct run_parts parts;
    struct journal journal;
    double fraction;             /* of the run that is done */
    double call_start, call_end; /* the same, before and after the present call */
    bool cancelled;
    int64_t segment_steps;
    double seconds, call_time, checkpoint_time;
};

/* On a clock that never jumps. */
static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool checkpoint_is_due(const struct driver *driver)
{
    return seconds_now() - driver->checkpoint_time >= driver->parts.options->checkpoint_every;
}

/* Tells the host how far the run is. One wish to cancel is enough. */
static bool is_cancelled(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    if (!driver->cancelled && parts->observer)
        driver->cancelled = parts->observer(parts->observer_context, driver->fraction) != 0;
    return driver->cancelled;
}

static bool fail_cancelled(void)
{
    return fail_with(KDK_CANCELLED, "the job was cancelled");
}

static bool goes_on(void *context)
{
    return !is_cancelled(context) || fail_cancelled();
}

/* A segment takes all bodies to a GPU and back. */
static double segment_seconds(const struct run_parts *parts)
{
    const bool has_device = strncmp(parts->options->backend, "gpu", strlen("gpu")) == 0;
    return has_device ? fmax(SEGMENT_SECONDS, fmin(DEVICE_SEGMENT_SECONDS, parts->options->checkpoint_every))
                      : SEGMENT_SECONDS;
}

/* Ranks can pause on their own only if bodies need not be at one step. */
static bool pauses_freely(const struct run_parts *parts)
{
    return parts->options->checkpoint && parts->partition->ranks->count > 1 &&
           parts->schedule->steps == NOT_GIVEN;
}

static int observe(void *context, double fraction)
{
    struct driver *driver = context;
    if (!kdkio_section_drain(driver->parts.section)) return true;
    driver->fraction = driver->call_start + fraction * (driver->call_end - driver->call_start);
    bool cancelled = is_cancelled(driver);
    if (!driver->parts.options->checkpoint) return cancelled;
    if (driver->parts.partition->ranks->count == 1) return cancelled || checkpoint_is_due(driver);
    return pauses_freely(&driver->parts) &&
           seconds_now() - driver->call_time >= segment_seconds(&driver->parts);
}

static bool is_finished(const struct run_parts *parts)
{
    return (size_t)parts->restart->frames_done >= parts->schedule->frames;
}

static bool gather_warnings(const struct run_parts *parts)
{
    return kdkio_warnings_gather(&parts->restart->warnings, parts->partition->system,
                                 parts->partition->ranks);
}

static bool save(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    bool saved = kdkio_journal_sync(&driver->journal, &parts->restart->snapshots) &&
                 kdkio_section_sync(parts->section, &parts->restart->crossings) && gather_warnings(parts) &&
                 kdkio_checkpoint_write(parts->options->checkpoint, parts->restart, is_finished(parts),
                                        parts->partition, parts->start);
    driver->checkpoint_time = seconds_now();
    return saved;
}

/* Between two calls: answers a wish to cancel, and writes a checkpoint that is due. */
static bool checkpoint_or_cancel(struct driver *driver)
{
    if (!driver->parts.options->checkpoint) return goes_on(driver);
    enum { CANCELLED, DUE, REASONS };
    double reasons[REASONS] = {is_cancelled(driver), checkpoint_is_due(driver)};
    if (!kdkio_ranks_max(driver->parts.partition->ranks, reasons, REASONS) ||
        ((reasons[CANCELLED] || reasons[DUE]) && !save(driver)))
        return false;
    return !reasons[CANCELLED] || fail_cancelled();
}

static bool resize_segment(struct driver *driver, double seconds)
{
    if (!kdkio_ranks_max(driver->parts.partition->ranks, &seconds, 1)) return false;
    double growth =
        fmin(fmin(segment_seconds(&driver->parts), driver->parts.options->checkpoint_every) / seconds,
             MOST_SEGMENT_GROWTH);
    driver->segment_steps = (int64_t)fmin(ceil(growth * (double)driver->segment_steps), MOST_SEGMENT_STEPS);
    return true;
}

static double fraction_done(const struct schedule *schedule, int64_t steps, int64_t frames)
{
    return schedule->steps > 0 ? (double)steps / (double)schedule->steps
                               : (double)frames / (double)schedule->frames;
}

/* One call of the library, timed. A sample that there is already is moved on. */
static kdk_status call_library(struct driver *driver, kdk_system *system, const struct goal *goal,
                               kdk_system **sample)
{
    driver->call_time = seconds_now();
    kdk_status status = !goal->by_time ? kdk_system_step(system, goal->step - driver->parts.restart->steps)
                        : !goal->final ? (*sample ? kdk_system_sample_again(system, goal->time, *sample)
                                                  : kdk_system_sample(system, goal->time, sample))
                        : options_give_ends(driver->parts.options) ? kdk_system_step_to_end(system)
                                                                   : kdk_system_step_to(system, goal->time);
    driver->seconds += seconds_now() - driver->call_time;
    return status;
}

static kdk_status step_towards(struct driver *driver, const struct goal *goal, kdk_system **sample)
{
    struct restart_info *restart = driver->parts.restart;
    kdk_system *system = driver->parts.partition->system;
    driver->call_start = fraction_done(driver->parts.schedule, restart->steps, restart->frames_done);
    driver->call_end = fraction_done(driver->parts.schedule, goal->step, restart->frames_done + 1);
    int64_t before = kdk_system_steps(system);
    kdk_status status = call_library(driver, system, goal, sample);
    int64_t after = pauses_freely(&driver->parts) ? NOT_GIVEN : kdk_system_steps(system);
    /* The run meets a sample's crossings again by itself. */
    kdk_system_clear_crossings(*sample);
    restart->steps = after < 0 || restart->steps < 0 ? NOT_GIVEN : restart->steps + after - before;
    if (status == KDK_OK) driver->fraction = driver->call_end;
    return status;
}

/* An adaptive sample holds work that is costly to do again, and a call that pauses would drop a new one. So
 * it is made at the start of the run, which takes no step, and is only moved on from there. */
static bool begin_sampling(struct driver *driver, kdk_system **sample)
{
    const struct run_parts *parts = &driver->parts;
    if (*sample || !parts->options->adapts || !parts->options->checkpoint) return true;
    kdk_system *system = parts->partition->system;
    kdk_system_observe(system, NULL, NULL);
    const kdk_status status = kdk_system_sample(system, parts->schedule->period.start, sample);
    kdk_system_observe(system, observe, driver);
    return kdkio_library_ok(status);
}

static bool reach(struct driver *driver, const struct goal *goal, kdk_system **sample)
{
    if (!goal->final && !begin_sampling(driver, sample)) return false;
    for (;;) {
        struct goal segment = {.step = driver->parts.restart->steps + driver->segment_steps};
        bool stops_short =
            driver->parts.options->checkpoint && goal->step != NOT_GIVEN && segment.step < goal->step;
        double seconds = driver->seconds;
        kdk_status status = step_towards(driver, stops_short ? &segment : goal, sample);
        if (kdkio_has_failed() || (status != KDK_CANCELLED && !kdkio_library_ok(status)) ||
            !kdkio_section_drain(driver->parts.section))
            return false;
        double unfinished = stops_short || status == KDK_CANCELLED;
        if (pauses_freely(&driver->parts) && !kdkio_ranks_max(driver->parts.partition->ranks, &unfinished, 1))
            return false;
        if (!unfinished) return true;
        if ((stops_short && !resize_segment(driver, driver->seconds - seconds)) ||
            !checkpoint_or_cancel(driver))
            return false;
    }
}

static bool write_block(void *context, const struct buffer *message)
{
    struct driver *driver = context;
    const struct run_parts *parts = &driver->parts;
    struct rows rows;
    return goes_on(driver) &&
           kdkio_frame_decode(parts->plan, parts->output->contents->schedule, message, &rows) &&
           kdkio_output_write(parts->output, rows);
}

static bool keep_block(void *context, const struct buffer *message)
{
    struct driver *driver = context;
    return driver->parts.options->checkpoint ? kdkio_journal_append(&driver->journal, message)
                                             : write_block(driver, message);
}

/* No checkpoint holds this side of the run, so the bodies at their start stay the last one. */
static int observe_reverse_run(void *context, double fraction)
{
    struct driver *driver = context;
    driver->fraction = driver->call_start + fraction * (driver->call_end - driver->call_start);
    return is_cancelled(driver);
}

static bool reach_in_reverse(void *context, kdk_system *system, const struct goal *goal, kdk_system **sample)
{
    struct driver *driver = context;
    driver->call_start = driver->call_end;
    driver->call_end += 1 / (double)driver->parts.schedule->frames;
    kdk_system_observe(system, observe_reverse_run, driver);
    kdk_status status = call_library(driver, system, goal, sample);
    return status == KDK_CANCELLED ? fail_cancelled() : kdkio_library_ok(status);
}

/* Leaves the last frame in the system. */
static bool step_through_frames(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    if (parts->schedule->behind && !parts->restart->frames_done) {
        if (!kdkio_take_reverse_frames(parts, reach_in_reverse, driver, keep_block, driver)) return false;
        parts->restart->frames_done = (int64_t)parts->schedule->behind;
    }
    kdk_system *sample = NULL;
    bool done = true;
    while (done && !is_finished(parts)) {
        size_t frame = (size_t)parts->restart->frames_done;
        struct goal goal = kdkio_schedule_goal(parts->schedule, frame);
        done = reach(driver, &goal, &sample) &&
               (goal.final ||
                kdkio_frame_collect(parts->plan, parts->partition, sample ? sample : parts->partition->system,
                                    frame, keep_block, driver));
        parts->restart->frames_done += done;
        done = done && (goal.final || checkpoint_or_cancel(driver));
    }
    kdk_system_destroy(sample);
    return done;
}

static bool writes_files(const struct run_parts *parts)
{
    return parts->partition->ranks->index == 0;
}

/* The agreement tells every rank of a failure before any starts on a long run. */
static bool open_output(const struct run_parts *parts)
{
    return (!writes_files(parts) || kdkio_output_open(parts->output)) &&
           kdkio_ranks_agree(parts->partition->ranks);
}

static bool finish_output(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    const struct partition *partition = parts->partition;
    driver->fraction = 1;
    /* Only rank 0 need have a sink. */
    double wanted = parts->options->output || parts->output->sink;
    if (is_cancelled(driver)) return fail_cancelled();
    return kdkio_section_write(parts->section, goes_on, driver) &&
           kdkio_ranks_max(partition->ranks, &wanted, 1) &&
           (!wanted ||
            (kdkio_journal_replay(&driver->journal, 0, driver->journal.summed.size, write_block, driver) &&
             kdkio_frame_collect(parts->plan, partition, partition->system, parts->schedule->frames - 1,
                                 write_block, driver) &&
             kdkio_output_commit(parts->output))) &&
           (!parts->options->section || kdkio_output_commit(parts->section->output));
}

/* Another run may have written the checkpoint since we looked at it, and its journal must then stay as it is.
 */
static bool claim_journal(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    const char *path = parts->options->checkpoint;
    if (!kdkio_section_open(parts->section, parts->restart->crossings)) return false;
    return !writes_files(parts) ||
           ((parts->schedule->frames == 1 ||
             kdkio_journal_open(&driver->journal, path, SNAPSHOTS, parts->restart->snapshots)) &&
            (parts->resumed ? kdkio_checkpoint_check_unchanged(path, parts->restart)
                            : kdkio_checkpoint_check(path)));
}

/* A new run saves before it empties the journal, which an older checkpoint of that name still needs. Every
 * run saves before it writes its output, so that a failure there costs no steps. */
static bool run_with_checkpoint(struct driver *driver)
{
    const struct run_parts *parts = &driver->parts;
    return claim_journal(driver) && (parts->resumed || save(driver)) &&
           kdkio_journal_truncate(&driver->journal, parts->restart->snapshots) &&
           (!writes_files(parts) ||
            kdkio_journal_truncate(&parts->section->journal, parts->restart->crossings)) &&
           (is_finished(parts) ||
            (checkpoint_or_cancel(driver) && step_through_frames(driver) && save(driver))) &&
           open_output(parts);
}

bool kdkio_step_to_end(const struct run_parts *parts, double *seconds)
{
    struct driver driver = {.parts = *parts, .segment_steps = 1, .checkpoint_time = seconds_now()};
    driver.fraction = fraction_done(parts->schedule, parts->restart->steps, parts->restart->frames_done);
    if (!gather_warnings(parts)) return false;
    /* The observer hears of the run before any file is written. */
    is_cancelled(&driver);
    kdk_system_observe(parts->partition->system, observe, &driver);
    bool done =
        (parts->options->checkpoint ? run_with_checkpoint(&driver)
                                    : checkpoint_or_cancel(&driver) &&
                                          kdkio_section_open(parts->section, parts->restart->crossings) &&
                                          open_output(parts) && step_through_frames(&driver)) &&
        finish_output(&driver) && gather_warnings(parts);
    kdk_system_observe(parts->partition->system, NULL, NULL);
    kdkio_journal_close(&driver.journal);
    *seconds = driver.seconds;
    return done;
}
