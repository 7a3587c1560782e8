#include "cli/run.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/checkpoint.h"
#include "cli/checksum.h"
#include "cli/commands.h"
#include "cli/frame.h"
#include "cli/output.h"
#include "cli/ranks.h"
#include "cli/report.h"
#include "cli/stepping.h"
#include "cli/summary.h"

enum { TRACK_FRAMES = 2000 };

static bool check_ranks(const struct job *job)
{
    const struct options *options = &job->options;
    if (ranks_count() == 1) return true;
    if (is_standard_stream(options->file))
        return fail_usage("ranks cannot share standard input; give the bodies as a .h5 or .csv file");
    return !options->checkpoint || job->schedule.steps != NOT_GIVEN ||
           fail_usage(
               "ranks cannot checkpoint a run to --until with a dt per body, since they have no step to "
               "meet at; use --steps, or one rank");
}

bool job_check(struct job *job)
{
    const struct options *options = &job->options;
    if (options->json && is_standard_stream(options->output))
        return fail_usage("--json and -o - both write to standard output; send the bodies to a file");
    if (same_file(options->checkpoint, options->output) || same_file(options->checkpoint, options->plot))
        return fail_usage("%s cannot be both the checkpoint and an output", options->checkpoint);
    return schedule_make(&job->schedule, options, job->bookmark.track_every) && check_ranks(job) &&
           job_check_names(job) && job_open_forces(job) && output_check(options);
}

static void destroy(struct job *job)
{
    kdk_system_destroy(job->system);
    for (int i = 0; i < MAX_FORCES; i++) kdk_force_close(job->forces[i]);
    input_close(&job->bodies);
    schema_free(&job->frame);
    options_free(&job->options);
    buffer_free(&job->arguments);
    buffer_free(&job->folder);
    buffer_free(&job->text);
    free(job->start_energy);
    free(job->scratch);
    free(job);
}

int run_job(bool (*prepare)(struct job *job, int argc, char **argv), int argc, char **argv)
{
    struct job *job = allocate(1, sizeof *job);
    if (!job) return exit_status();
    options_init(&job->options);
    if (prepare(job, argc, argv) && job_load(job) && frame_plan(job) &&
        (!job->options.plot || picture_check(&job->frame, job->options.columns)) && job_step_to_end(job))
        job_summarize(job);
    destroy(job);
    return exit_status();
}

/* Notes what a checkpoint needs to repeat the command. */
static bool plan_checkpoint(struct job *job, int argc, char **argv)
{
    for (int i = 0; i < argc; i++)
        if (!buffer_append_string(&job->arguments, argv[i])) return false;
    for (int i = 0; i < job->options.force_count; i++)
        if (!checksum_of_file(kdk_force_path(job->forces[i]), &job->bookmark.plugin_checksums[i]))
            return false;
    char folder[PATH_MAX];
    return buffer_append_string(&job->folder, getcwd(folder, sizeof folder) ? folder : ".") &&
           checkpoint_check(job->options.checkpoint);
}

static bool open_bodies(struct job *job)
{
    if (job->options.file) return input_open(&job->bodies, job->options.file);
    job->bodies = (struct input){.name = "--generate", .count = (size_t)job->options.generated, .frames = 1};
    return schema_start(&job->bodies.schema, 3, true, false);
}

/* A file's time never sets t0, which matters to a force that reads the time. */
static bool warn_of_clock(struct job *job)
{
    bool reads_time = false;
    for (int i = 0; i < job->options.force_count; i++)
        reads_time |= kdk_force_describe(job->forces[i])->flags & KDK_READS_TIME;
    struct input *input = &job->bodies;
    if (!reads_time || !input->reader || ranks_index() != 0) return true;
    struct rows rows = {.frame = input->frames - 1, .count = 1};
    if (!input->read(input, &rows)) return false;
    double time = rows_time(&input->schema, &rows);
    if (!isnan(time) && time != 0)
        warning("%s is at t = %.17g, but the run starts at 0; --t0 sets the start", input->name, time);
    return true;
}

/* A picture of few bodies shows their tracks, so it needs frames even if the output has no snapshots. */
static bool plan_tracks(struct job *job)
{
    const struct options *options = &job->options;
    if (!options->plot || job->bodies.count > FEW_BODIES || options_want_snapshots(options) ||
        !isnan(options->tolerance) || job->schedule.steps == NOT_GIVEN)
        return true;
    job->bookmark.track_every = job->schedule.steps / TRACK_FRAMES + 1;
    return schedule_make(&job->schedule, options, job->bookmark.track_every);
}

static bool prepare_run(struct job *job, int argc, char **argv)
{
    struct options *options = &job->options;
    job->bookmark.track_every = NOT_GIVEN;
    if (!options_parse(options, FOR_RUN, argc, argv)) return false;
    bool has_t0 = !isnan(options->t0);
    return options_complete_run(options) && job_check(job) &&
           (!options->checkpoint || plan_checkpoint(job, argc, argv)) && open_bodies(job) &&
           (has_t0 || warn_of_clock(job)) && plan_tracks(job);
}

int command_run(int argc, char **argv)
{
    return run_job(prepare_run, argc, argv);
}
