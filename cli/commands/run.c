/* kickdrift run, resume and evaluate: a job from the command line, followed on the terminal. */
#include "cli/commands/commands.h"

#include <stdlib.h>
#include <string.h>

#include "cli/ranks/ranks.h"

enum { LONGEST_JOB_FILE = 64 << 20 };

/* Into zeroed room for the longest file and a NUL. Pages that stay untouched cost nothing. */
static bool read_job_file(const char *path, char *text)
{
    bool piped = strcmp(path, "-") == 0;
    if (piped && ranks()->count > 1)
        return fail_usage("ranks cannot share standard input; give --job a file");
    FILE *file = piped ? stdin : fopen(path, "rbe");
    size_t size = file ? fread(text, 1, LONGEST_JOB_FILE, file) : 0;
    if (!file || ferror(file))
        fail_errno("cannot read %s", path);
    else if (strlen(text) != size)
        fail_usage("%s has a NUL byte, so it is a binary or UTF-16 file; a job is JSON in UTF-8", path);
    else if (size == LONGEST_JOB_FILE)
        fail_usage("%s is longer than a job may be, %d MiB", path, LONGEST_JOB_FILE >> 20);
    if (file && !piped) fclose(file);
    return !exit_status();
}

static bool create_job(kdk_job **job, const struct arguments *arguments)
{
    const char *path = arguments_find(arguments, "job");
    char *text = path ? calloc(LONGEST_JOB_FILE + 1, 1) : NULL;
    if (!path || ((text || fail_memory()) && read_job_file(path, text))) {
        kdk_status status = kdk_job_create(job, text);
        if (status)
            fail_with(exit_status_of(status), "%s: %s", path ? path : "the job", kdk_io_error_message());
    }
    free(text);
    return *job && (!arguments->file || io_ok(kdk_job_set(*job, "bodies", arguments->file)));
}

static void run_job(kdk_job *job, const struct arguments *arguments)
{
    const char *description;
    if (!arguments_apply(arguments, job) || !io_ok(kdk_job_description(job, &description))) return;
    if (!arguments_find(arguments, "print-job"))
        follow_job(job, arguments_find(arguments, "json") ? JSON_SUMMARY : TEXT_SUMMARY);
    else if (ranks()->index == 0)
        puts(description);
}

void command_run(const struct arguments *arguments)
{
    kdk_job *job = NULL;
    if (create_job(&job, arguments)) run_job(job, arguments);
    kdk_job_destroy(job);
}

void command_resume(const struct arguments *arguments)
{
    kdk_job *job = NULL;
    if (io_ok(kdk_job_resume(&job, arguments->file, NULL))) run_job(job, arguments);
    kdk_job_destroy(job);
}

/* A run of no steps, by a method that takes any force. */
void command_evaluate(const struct arguments *arguments)
{
    static const char keys[] = "{\"evaluate\": true, \"method\": \"rk4\", \"dt\": 1, \"steps\": 0, "
                               "\"precision\": \"float64\", \"output\": \"-\"}";
    kdk_job *job = NULL;
    if (io_ok(kdk_job_create(&job, keys)) && io_ok(kdk_job_set(job, "bodies", arguments->file)) &&
        arguments_apply(arguments, job) && io_ok(kdk_job_description(job, &(const char *){0})) &&
        (json_object_get(kdk_job_keys(job), "forces") ||
         fail_usage("evaluate needs a --force, a --potential or an --acceleration")))
        follow_job(job, NO_SUMMARY);
    kdk_job_destroy(job);
}
