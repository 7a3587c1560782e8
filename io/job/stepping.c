/* Takes loaded bodies to the end of their schedule, with snapshots, checkpoints and output. */
#include "io/job/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "io/checkpoint/reader.h"
#include "io/checkpoint/writer.h"

/* With a checkpoint, a run goes in segments of about this long, after which all ranks are at one step. */
static const double SEGMENT_SECONDS = 0.4, DEVICE_SEGMENT_SECONDS = 20, MOST_SEGMENT_GROWTH = 8,
                    MOST_SEGMENT_STEPS = 0x1p50;

/* On a clock that never jumps. */
static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool checkpoint_is_due(const kdk_job *job)
{
    return seconds_now() - job->checkpoint_time >= job->options.checkpoint_every;
}

/* Tells the host how far the run is. One wish to cancel is enough. */
static bool is_cancelled(kdk_job *job)
{
    if (!job->cancelled && job->observer)
        job->cancelled = job->observer(job->observer_context, job->fraction) != 0;
    return job->cancelled;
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
static double segment_seconds(const kdk_job *job)
{
    const bool has_device = strncmp(setting_text(&job->options, "backend"), "gpu", strlen("gpu")) == 0;
    return has_device ? fmax(SEGMENT_SECONDS, fmin(DEVICE_SEGMENT_SECONDS, job->options.checkpoint_every))
                      : SEGMENT_SECONDS;
}

/* Ranks can pause on their own only if bodies need not be at one step. */
static bool pauses_freely(const kdk_job *job)
{
    return job->options.checkpoint && job->ranks.count > 1 && job->schedule.steps == NOT_GIVEN;
}

static int observe(void *context, double fraction)
{
    kdk_job *job = context;
    if (!kdkio_section_drain(job)) return true;
    job->fraction = job->call_start + fraction * (job->call_end - job->call_start);
    bool cancelled = is_cancelled(job);
    if (!job->options.checkpoint) return cancelled;
    if (job->ranks.count == 1) return cancelled || checkpoint_is_due(job);
    return pauses_freely(job) && seconds_now() - job->call_time >= segment_seconds(job);
}

static bool is_finished(const kdk_job *job)
{
    return (size_t)job->restart.frames_done >= job->schedule.frames;
}

static bool gather_warnings(kdk_job *job)
{
    return kdkio_warnings_gather(&job->restart.warnings, job->partition.system, &job->ranks);
}

static bool save(kdk_job *job)
{
    bool saved = kdkio_journal_sync(&job->journal, &job->restart.snapshots) && kdkio_section_sync(job) &&
                 gather_warnings(job) &&
                 kdkio_checkpoint_write(job->options.checkpoint, &job->restart, is_finished(job),
                                        &job->partition, &job->start);
    job->checkpoint_time = seconds_now();
    return saved;
}

/* Between two calls: answers a wish to cancel, and writes a checkpoint that is due. */
static bool checkpoint_or_cancel(kdk_job *job)
{
    if (!job->options.checkpoint) return goes_on(job);
    enum { CANCELLED, DUE, REASONS };
    double reasons[REASONS] = {is_cancelled(job), checkpoint_is_due(job)};
    if (!kdkio_ranks_max(&job->ranks, reasons, REASONS) ||
        ((reasons[CANCELLED] || reasons[DUE]) && !save(job)))
        return false;
    return !reasons[CANCELLED] || fail_cancelled();
}

static bool resize_segment(kdk_job *job, double seconds)
{
    if (!kdkio_ranks_max(&job->ranks, &seconds, 1)) return false;
    double growth =
        fmin(fmin(segment_seconds(job), job->options.checkpoint_every) / seconds, MOST_SEGMENT_GROWTH);
    job->segment_steps = (int64_t)fmin(ceil(growth * (double)job->segment_steps), MOST_SEGMENT_STEPS);
    return true;
}

static double fraction_done(const struct schedule *schedule, int64_t steps, int64_t frames)
{
    return schedule->steps > 0 ? (double)steps / (double)schedule->steps
                               : (double)frames / (double)schedule->frames;
}

/* One call of the library, timed. A sample that there is already is moved on. */
static kdk_status call_library(kdk_job *job, kdk_system *system, const struct goal *goal, kdk_system **sample)
{
    const double time = goal->time / scale_of(&job->partition, "T");
    job->call_time = seconds_now();
    kdk_status status = !goal->by_time ? kdk_system_step(system, goal->step - job->restart.steps)
                        : !goal->final ? (*sample ? kdk_system_sample_again(system, time, *sample)
                                                  : kdk_system_sample(system, time, sample))
                        : options_give_ends(&job->options) ? kdk_system_step_to_end(system)
                                                           : kdk_system_step_to(system, time);
    job->seconds += seconds_now() - job->call_time;
    return status;
}

static kdk_status step_towards(kdk_job *job, const struct goal *goal, kdk_system **sample)
{
    struct restart_info *restart = &job->restart;
    kdk_system *system = job->partition.system;
    job->call_start = fraction_done(&job->schedule, restart->steps, restart->frames_done);
    job->call_end = fraction_done(&job->schedule, goal->step, restart->frames_done + 1);
    int64_t before = kdk_system_steps(system);
    kdk_status status = call_library(job, system, goal, sample);
    int64_t after = pauses_freely(job) ? NOT_GIVEN : kdk_system_steps(system);
    /* The run meets a sample's crossings again by itself. */
    kdk_system_clear_crossings(*sample);
    restart->steps = after < 0 || restart->steps < 0 ? NOT_GIVEN : restart->steps + after - before;
    if (status == KDK_OK) job->fraction = job->call_end;
    return status;
}

/* An adaptive sample holds work that is costly to do again, and a call that pauses would drop a new one. So
 * it is made at the start of the run, which takes no step, and is only moved on from there. */
static bool begin_sampling(kdk_job *job, kdk_system **sample)
{
    if (*sample || !job->options.adapts || !job->options.checkpoint) return true;
    kdk_system *system = job->partition.system;
    kdk_system_observe(system, NULL, NULL);
    const kdk_status status =
        kdk_system_sample(system, job->schedule.period.start / scale_of(&job->partition, "T"), sample);
    kdk_system_observe(system, observe, job);
    return kdkio_library_ok(status);
}

static bool reach(kdk_job *job, const struct goal *goal, kdk_system **sample)
{
    if (!goal->final && !begin_sampling(job, sample)) return false;
    for (;;) {
        struct goal segment = {.step = job->restart.steps + job->segment_steps};
        bool stops_short = job->options.checkpoint && goal->step != NOT_GIVEN && segment.step < goal->step;
        double seconds = job->seconds;
        kdk_status status = step_towards(job, stops_short ? &segment : goal, sample);
        if (kdkio_has_failed() || (status != KDK_CANCELLED && !kdkio_library_ok(status)) ||
            !kdkio_section_drain(job))
            return false;
        double unfinished = stops_short || status == KDK_CANCELLED;
        if (pauses_freely(job) && !kdkio_ranks_max(&job->ranks, &unfinished, 1)) return false;
        if (!unfinished) return kdkio_mark_shortfalls(job, goal, *sample);
        if ((stops_short && !resize_segment(job, job->seconds - seconds)) || !checkpoint_or_cancel(job))
            return false;
    }
}

static bool check_resolution(const kdk_job *job, kdk_system *system)
{
    return kdkio_library_ok(kdk_system_check_resolution(system, job->start.values));
}

static bool write_block(void *context, const struct buffer *message)
{
    kdk_job *job = context;
    struct rows rows;
    return goes_on(job) && kdkio_frame_decode(&job->plan, &job->schedule, message, &rows) &&
           kdkio_output_write(&job->output, rows);
}

static bool keep_block(void *context, const struct buffer *message)
{
    kdk_job *job = context;
    return job->options.checkpoint ? kdkio_journal_append(&job->journal, message) : write_block(job, message);
}

/* No checkpoint holds this side of the run, so the bodies at their start stay the last one. */
static int observe_reverse_run(void *context, double fraction)
{
    kdk_job *job = context;
    job->fraction = job->call_start + fraction * (job->call_end - job->call_start);
    return is_cancelled(job);
}

/* Makes a copy of the bodies, at their start, that goes the other way. */
static bool reverse_copy(kdk_job *job, kdk_system **copy)
{
    const double end = kdkio_schedule_goal(&job->schedule, 0).time / scale_of(&job->partition, "T");
    if (!kdkio_library_ok(kdk_system_copy(copy, job->partition.system))) return false;
    kdk_system_observe(*copy, observe_reverse_run, job);
    return (!has_setting(&job->options, "section") ||
            kdkio_library_ok(kdk_system_set_section(*copy, NULL))) &&
           (!options_give_ends(&job->options) ||
            kdkio_library_ok(kdk_system_set_end(*copy, end, -job->schedule.period.direction))) &&
           (job->options.adapts || kdkio_multiply_field(&job->partition, *copy, KDK_DT, 1, -1));
}

/* That copy meets the snapshots on the other side of t0 in reverse order, so they wait in a journal. */
static bool take_frames_behind(kdk_job *job)
{
    const size_t frames = job->schedule.behind;
    kdk_system *system = NULL, *sample = NULL;
    struct journal journal = {0};
    uint64_t *ends = kdkio_allocate(frames + 1, sizeof *ends); /* of each frame in the journal */
    bool done = ends && (!writes_files(job) || kdkio_journal_open_temporary(&journal, SNAPSHOTS, NULL)) &&
                reverse_copy(job, &system);
    for (size_t frame = frames; done && frame--;) {
        const struct goal goal = kdkio_schedule_goal(&job->schedule, frame);
        job->call_start = job->call_end;
        job->call_end += 1 / (double)job->schedule.frames;
        const kdk_status status = call_library(job, system, &goal, &sample);
        done =
            (status == KDK_CANCELLED ? fail_cancelled() : kdkio_library_ok(status)) &&
            check_resolution(job, sample) &&
            kdkio_frame_collect(&job->plan, &job->partition, sample, frame, kdkio_journal_append, &journal);
        ends[frame] = journal.summed.size;
    }
    done = done && kdkio_warnings_gather(&job->restart.warnings, system, &job->ranks);
    for (size_t frame = 0; done && frame < frames; frame++)
        done = kdkio_journal_replay(&journal, ends[frame + 1], ends[frame], keep_block, job);
    if (done) job->restart.frames_done = (int64_t)frames;
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
    kdkio_journal_close(&journal);
    free(ends);
    return done;
}

static bool take_early_frames(kdk_job *job)
{
    size_t end;
    if (!kdkio_has_early_frames(job, &end)) return true;
    kdk_system *system = NULL, *sample = NULL;
    bool done = reverse_copy(job, &system);
    for (size_t frame = end; done && frame-- > (size_t)job->restart.frames_done;) {
        const struct goal goal = kdkio_schedule_goal(&job->schedule, frame);
        const kdk_status status = call_library(job, system, &goal, &sample);
        done = (status == KDK_CANCELLED ? fail_cancelled() : kdkio_library_ok(status)) &&
               kdkio_keep_early_frame(job, sample);
    }
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
    return done;
}

static bool keep_frame(kdk_job *job, kdk_system *reached, size_t frame, double time)
{
    kdk_system *filled = NULL;
    const bool kept =
        (!job->early_frames_left || kdkio_fill_early_frame(job, reached, time, &filled)) &&
        kdkio_frame_collect(&job->plan, &job->partition, filled ? filled : reached, frame, keep_block, job);
    kdk_system_destroy(filled);
    return kept;
}

/* Leaves the last frame in the system. */
static bool step_through_frames(kdk_job *job)
{
    if (job->schedule.behind && !job->restart.frames_done && !take_frames_behind(job)) return false;
    kdk_system *sample = NULL;
    bool done = take_early_frames(job);
    while (done && !is_finished(job)) {
        size_t frame = (size_t)job->restart.frames_done;
        struct goal goal = kdkio_schedule_goal(&job->schedule, frame);
        /* Bodies that start after the end have waited until now. */
        done = (!goal.final || !job->schedule.period.goes_both_ways ||
                kdkio_library_ok(kdk_system_set_end(job->partition.system, goal.time, 0))) &&
               reach(job, &goal, &sample);
        kdk_system *reached = sample && !goal.final ? sample : job->partition.system;
        done = done && check_resolution(job, reached) &&
               (goal.final || keep_frame(job, reached, frame, goal.time));
        job->restart.frames_done += done;
        done = done && (goal.final || checkpoint_or_cancel(job));
    }
    kdk_system_destroy(sample);
    kdkio_journal_close(&job->early_frames);
    return done;
}

/* The agreement tells every rank of a failure before any starts on a long run. */
static bool open_output(kdk_job *job)
{
    return (!writes_files(job) || kdkio_output_open(&job->output)) && kdkio_ranks_agree(&job->ranks);
}

static bool finish_output(kdk_job *job)
{
    job->fraction = 1;
    /* Only rank 0 need have a sink. */
    double wanted = job->options.output || job->output.sink;
    if (is_cancelled(job)) return fail_cancelled();
    return kdkio_section_write(job, goes_on) && kdkio_ranks_max(&job->ranks, &wanted, 1) &&
           (!wanted || (kdkio_journal_replay(&job->journal, 0, job->journal.summed.size, write_block, job) &&
                        kdkio_frame_collect(&job->plan, &job->partition, job->partition.system,
                                            job->schedule.frames - 1, write_block, job) &&
                        kdkio_output_commit(&job->output))) &&
           (!has_setting(&job->options, "section") || kdkio_output_commit(&job->events));
}

/* Another run may have written the checkpoint since we looked at it, and its journal must then stay as it is.
 */
static bool claim_journal(kdk_job *job)
{
    const char *path = job->options.checkpoint;
    return !writes_files(job) ||
           ((job->schedule.frames == 1 ||
             kdkio_journal_open(&job->journal, path, SNAPSHOTS, job->restart.snapshots)) &&
            (job->resumed ? kdkio_checkpoint_check_unchanged(path, &job->restart)
                          : kdkio_checkpoint_check(path, kdk_job_resume_command(job))));
}

/* A new run saves before it empties the journal, which an older checkpoint of that name still needs. Every
 * run saves before it writes its output, so that a failure there costs no steps. */
static bool run_with_checkpoint(kdk_job *job)
{
    return claim_journal(job) && (job->resumed || save(job)) &&
           kdkio_journal_truncate(&job->journal, job->restart.snapshots) &&
           (!writes_files(job) || kdkio_journal_truncate(&job->section.journal, job->restart.crossings)) &&
           (is_finished(job) || (checkpoint_or_cancel(job) && step_through_frames(job) && save(job))) &&
           open_output(job);
}

bool kdkio_step_to_end(kdk_job *job)
{
    job->segment_steps = 1;
    job->checkpoint_time = seconds_now();
    job->fraction = fraction_done(&job->schedule, job->restart.steps, job->restart.frames_done);
    const double steps = job->resumed                       ? 0
                         : job->schedule.steps == NOT_GIVEN ? NAN
                                                            : (double)job->schedule.steps;
    if (!kdkio_library_ok(kdk_system_review(job->partition.system, true, steps)) || !gather_warnings(job))
        return false;
    /* The observer hears of the run before any file is written. */
    if (is_cancelled(job) && !job->options.checkpoint) return fail_cancelled();
    kdk_system_observe(job->partition.system, observe, job);
    const kdk_ranks *ranks = &job->ranks;
    if (ranks->count > 1 && !job->partition.systems && kdkio_forces_have_tree(&job->forces))
        kdk_system_share(job->partition.system, (kdk_sharing){(size_t)ranks->count, (size_t)ranks->index,
                                                              ranks->context, ranks->sum, ranks->max});
    bool done =
        kdkio_section_open(job) &&
        (job->options.checkpoint ? run_with_checkpoint(job) : open_output(job) && step_through_frames(job)) &&
        finish_output(job) && gather_warnings(job);
    kdk_system_observe(job->partition.system, NULL, NULL);
    kdk_system_share(job->partition.system, (kdk_sharing){0});
    kdk_system_review(job->partition.system, false, 0);
    return done;
}
