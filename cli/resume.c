/* kickdrift resume: reads the run's own command line from its checkpoint, and goes on. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/checkpoint.h"
#include "cli/checksum.h"
#include "cli/commands.h"
#include "cli/ranks.h"
#include "cli/replacement.h"
#include "cli/report.h"
#include "cli/run.h"

static bool parse_saved_arguments(struct job *job)
{
    size_t count = count_cells(job->arguments.bytes, job->arguments.size);
    char **argv = allocate(count + 1, sizeof *argv);
    if (!argv) return false;
    argv[0] = job->arguments.bytes;
    for (size_t i = 1; i < count; i++) argv[i] = strchr(argv[i - 1], '\0') + 1;
    bool parsed =
        options_parse(&job->options, FOR_RUN, (int)count, argv) && options_complete_run(&job->options);
    free(argv);
    return parsed;
}

static bool is_path(const char *force)
{
    return strchr(force, '/') != NULL;
}

/* A data file never causes code to load, so each path in the checkpoint gives way to one that the user names.
 */
static bool rename_plugins(struct options *options, const struct options *given)
{
    int used = 0;
    for (struct spec *force = options->forces; force < options->forces + options->force_count; force++) {
        if (!is_path(force->name)) continue;
        if (used == given->force_count)
            return fail_usage("the run used the plugin %s, and a checkpoint never loads code by itself; "
                              "if you trust that file, name it again with --force",
                              force->name);
        const struct spec *named = &given->forces[used++];
        if (named->count)
            return fail_usage("the checkpoint has the parameters; give --force %s without them", named->name);
        if (!(force->name = options_keep(options, named->name))) return false;
    }
    return used == given->force_count ||
           fail_usage("resume takes one --force for each plugin that the run gave by path, which is %d",
                      used);
}

/* The run's own file is in the folder where it ran, unless another is given. */
static bool choose_file(struct job *job, const char **file, const char *given)
{
    if (given) *file = given;
    if (given || !*file || **file == '/' || is_standard_stream(*file)) return true;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", job->folder.bytes, *file);
    *file = options_keep(&job->options, path);
    return *file != NULL;
}

/* The backend and the threads belong to the machine, not to the run. */
static bool apply_flags(struct job *job, const struct options *given)
{
    struct options *options = &job->options;
    options->file = NULL;
    options->checkpoint = given->file;
    options->backend = given->backend;
    options->threads = given->threads;
    options->json = given->json;
    if (!isnan(given->checkpoint_every)) options->checkpoint_every = given->checkpoint_every;
    return choose_file(job, &options->output, given->output) &&
           choose_file(job, &options->plot, given->plot) && rename_plugins(options, given);
}

/* A force found by name is another file on every other machine and in every other build, so that only warns.
 */
static bool compare_plugins(struct job *job, const bool *by_path, bool allow_changes)
{
    for (int i = 0; i < job->options.force_count; i++) {
        const char *path = kdk_force_path(job->forces[i]);
        uint32_t checksum;
        if (!checksum_of_file(path, &checksum)) return false;
        if (checksum == job->bookmark.plugin_checksums[i]) continue;
        if (by_path[i] && !allow_changes)
            return fail("the plugin %s has changed since the checkpoint; if its law is the same, add "
                        "--allow-changed-force",
                        path);
        if (ranks_index() == 0)
            warning(
                "the plugin %s has changed since the checkpoint; the bits are the same only if its law is",
                path);
        job->bookmark.plugin_checksums[i] = checksum;
    }
    return true;
}

static bool check_bookmark(const struct job *job)
{
    int64_t every = job->bookmark.track_every;
    return every > 0 || every == NOT_GIVEN || fail("%s is damaged", job->bodies.name);
}

static bool reopen(struct job *job, const struct options *given)
{
    if (!checkpoint_open(job, given->file) || !check_bookmark(job) || !parse_saved_arguments(job))
        return false;
    bool by_path[MAX_FORCES] = {0};
    for (int i = 0; i < job->options.force_count; i++) by_path[i] = is_path(job->options.forces[i].name);
    if (!apply_flags(job, given) || !job_check(job)) return false;
    bool writes = ranks_index() == 0 && job->bookmark.frames_done < job->schedule.frames;
    return compare_plugins(job, by_path, given->allow_changed_force) &&
           (!writes || replacement_check(given->file));
}

static bool prepare_resume(struct job *job, int argc, char **argv)
{
    struct options given;
    options_init(&given);
    bool prepared = options_parse(&given, FOR_RESUME, argc, argv) && reopen(job, &given);
    options_free(&given);
    return prepared;
}

int command_resume(int argc, char **argv)
{
    return run_job(prepare_resume, argc, argv);
}
