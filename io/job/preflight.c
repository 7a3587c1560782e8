#include "io/job/preflight.h"

#include <math.h>

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/bodies/tables.h"
#include "io/checkpoint/journal.h"
#include "io/checkpoint/writer.h"
#include "io/files/disk_space.h"
#include "io/files/formats.h"

static bool check_events(const struct options *options, bool resumed)
{
    const char *events = options->events, *others[] = {options->output, options->checkpoint, options->plot};
    if (kdkio_is_standard_stream(events))
        return !kdkio_is_standard_stream(options->output) ||
               fail_conflict("`events` and `output` cannot both go to standard output");
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (kdk_io_same_file(events, others[i]))
            return fail_conflict("%s cannot be both `events` and another output", events);
    return resumed || !kdk_io_same_file(events, options->bodies) ||
           fail_conflict("`events` would replace the bodies in %s; give it another name", events);
}

static bool can_write(const char *path, const kdk_ranks *ranks)
{
    return !path || (kdkio_format_to_write(path) &&
                     (ranks->index != 0 || kdkio_is_standard_stream(path) || kdkio_atomic_file_check(path)));
}

bool kdkio_check_files(const struct schedule *schedule, const struct restart_info *restart,
                       const kdk_ranks *ranks, bool resumed)
{
    const struct options *options = schedule->options;
    const char *output = options->output, *checkpoint = options->checkpoint;
    if (kdk_io_same_file(checkpoint, output) || kdk_io_same_file(checkpoint, options->plot))
        return fail_conflict("%s cannot be both the checkpoint and an output", checkpoint);
    if (ranks->count > 1 && !resumed && kdkio_is_standard_stream(options->bodies))
        return fail_conflict("ranks cannot share standard input; give the bodies as a .h5 or .csv file");
    if (!check_events(options, resumed) || !can_write(output, ranks) || !can_write(options->events, ranks))
        return false;
    if (ranks->index != 0) return true;
    if (!resumed) return !checkpoint || kdkio_checkpoint_check(checkpoint);
    return (size_t)restart->frames_done >= schedule->frames || kdkio_atomic_file_check(checkpoint);
}

bool kdkio_spare_tables(const struct options *options, const struct forces *forces)
{
    const char *written[] = {options->output, options->events, options->checkpoint, options->plot};
    for (size_t i = 0; i < sizeof written / sizeof *written; i++)
        if (kdkio_is_table_file(forces, written[i]))
            return fail_conflict("%s cannot be both a force's table and an output", written[i]);
    return true;
}

bool kdkio_warn_of_start(struct input *input, const struct forces *forces, struct warnings *warnings)
{
    if (!kdkio_forces_read_time(forces) || !input->reader) return true;
    struct rows rows = {.frame = input->frames - 1, .count = 1};
    if (!input->read(input, &rows)) return false;
    double time = kdkio_rows_time(&input->schema, &rows);
    return isnan(time) || time == 0 ||
           kdkio_warn_of(warnings, "%s is at t = %.17g, but the run starts at 0; `t0` sets the start",
                         input->name, time);
}

bool kdkio_check_reach(const struct schedule *schedule, const kdk_system *system,
                       const struct restart_info *restart)
{
    const struct goal end = kdkio_schedule_goal(schedule, schedule->frames - 1);
    return kdkio_library_ok(
        kdk_system_check_reach(system, end.by_time ? -1 : end.step - restart->steps, end.time));
}

bool kdkio_check_contents(const struct contents *contents, const struct frame_plan *plan,
                          const struct partition *partition, struct restart_info *restart)
{
    const struct schedule *schedule = contents->schedule;
    const char *output = contents->options->output, *checkpoint = contents->options->checkpoint;
    const struct format *format = output ? kdkio_format_to_write(output) : NULL;
    struct warnings *warnings = &restart->warnings;
    if (format && format->check && !format->check(contents, plan->cells, partition->count, warnings))
        return false;
    if (partition->ranks->index != 0) return true;
    double bodies = (double)contents->bodies;
    double journal_size = bodies * ((double)schedule->frames - 1 - (double)restart->frames_done) *
                          (double)kdkio_frame_row_size(plan);
    char journal[PATH_MAX];
    return (!format || kdkio_is_standard_stream(output) ||
            kdkio_check_disk_space(
                output, bodies * (double)schedule->written * (double)format->least_row_size(contents),
                checkpoint != NULL, warnings)) &&
           (!checkpoint || kdkio_check_disk_space(kdkio_journal_path(journal, checkpoint, SNAPSHOTS),
                                                  journal_size, true, warnings));
}
