/* Refuses, before any step is taken, a job that cannot be carried out, and warns of some that can. */
#include "io/job/parts.h"

#include "io/base/paths.h"
#include "io/checkpoint/writer.h"
#include "io/files/disk_space.h"
#include "io/files/formats.h"

static bool check_overlaps(const kdk_job *job)
{
    const struct options *options = &job->options;
    const char *events = options->events, *checkpoint = options->checkpoint;
    const char *written[] = {options->output, options->plot, checkpoint, events};
    const bool prints_events = kdkio_is_standard_stream(events);
    for (size_t i = 0; i < sizeof written / sizeof *written; i++) {
        if (kdkio_is_table_file(&job->forces, written[i]))
            return fail_conflict("%s cannot be both a force's table and an output", written[i]);
        if (i < 2 && kdk_io_same_file(checkpoint, written[i]))
            return fail_conflict("%s cannot be both the checkpoint and an output", checkpoint);
        if (i < 3 && !prints_events && kdk_io_same_file(events, written[i]))
            return fail_conflict("%s cannot be both `events` and another output", events);
    }
    if (prints_events)
        return !kdkio_is_standard_stream(options->output) ||
               fail_conflict("`events` and `output` cannot both go to standard output");
    return job->resumed || !kdk_io_same_file(events, options->bodies) ||
           fail_conflict("`events` would replace the bodies in %s; give it another name", events);
}

static bool can_write(const kdk_job *job, const char *path)
{
    return !path || (kdkio_format_to_write(path) &&
                     (!writes_files(job) || kdkio_is_standard_stream(path) || kdkio_atomic_file_check(path)));
}

bool kdkio_check_files(const kdk_job *job)
{
    const struct options *options = &job->options;
    if (job->ranks.count > 1 && !job->resumed && kdkio_is_standard_stream(options->bodies))
        return fail_conflict("ranks cannot share standard input; give the bodies as a .h5 or .csv file");
    if (!check_overlaps(job) || !can_write(job, options->output) || !can_write(job, options->events))
        return false;
    if (!writes_files(job) || !options->checkpoint) return true;
    if (!job->resumed) return kdkio_checkpoint_check(options->checkpoint, kdk_job_resume_command(job));
    return (size_t)job->restart.frames_done >= job->schedule.frames ||
           kdkio_atomic_file_check(options->checkpoint);
}

bool kdkio_check_reach(const kdk_job *job)
{
    const struct goal end = final_goal(job);
    const double tick = scale_of(&job->partition, "T");
    const kdk_status status = kdk_system_check_reach(
        job->partition.system, end.by_time ? -1 : end.step - job->restart.steps, end.time / tick);
    if (status != KDK_ERROR_DATA || !is_rescaled(job->forces.scale)) return kdkio_library_ok(status);
    return fail("%s, where times are in units of %.17g", kdk_error_message(), tick);
}

bool kdkio_check_contents(kdk_job *job)
{
    const char *output = job->options.output, *checkpoint = job->options.checkpoint;
    const struct format *format = output ? kdkio_format_to_write(output) : NULL;
    struct warnings *warnings = &job->restart.warnings;
    if (format && format->check && !format->check(&job->contents, job->plan.cells, job->partition.count))
        return false;
    if (!writes_files(job)) return true;
    double bodies = (double)job->partition.total;
    double journal_size = bodies * ((double)job->schedule.frames - 1 - (double)job->restart.frames_done) *
                          (double)kdkio_frame_row_size(&job->plan);
    char journal[PATH_MAX];
    return (!format || kdkio_is_standard_stream(output) ||
            kdkio_check_disk_space(output,
                                   bodies * (double)job->schedule.written *
                                       (double)format->least_row_size(&job->contents),
                                   checkpoint != NULL, warnings)) &&
           (!checkpoint || kdkio_check_disk_space(kdkio_journal_path(journal, checkpoint, SNAPSHOTS),
                                                  journal_size, true, warnings));
}
