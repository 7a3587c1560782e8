/* Runs a job at a terminal: its progress, warnings, signals, picture and summary. */
#include "cli/commands/commands.h"

#include <string.h>
#include <unistd.h>

#include "cli/plot/picture.h"
#include "cli/ranks/ranks.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/progress.h"

struct monitor {
    const kdk_job *job;
    bool speaks, started, rows_reach_terminal;
    struct progress progress;
    size_t warnings_said;
    struct request request;
    struct picture *picture;
};

static void say_warnings(struct monitor *monitor)
{
    char worded[MESSAGE_SIZE];
    for (const char *text;
         monitor->speaks && (text = kdk_job_warning(monitor->job, monitor->warnings_said));) {
        progress_clear(&monitor->progress);
        warning("%s", with_flags(worded, text));
        monitor->warnings_said++;
    }
}

static int observe(void *context, double fraction)
{
    struct monitor *monitor = context;
    if (!monitor->started) {
        monitor->started = true;
        monitor->progress = progress_start(monitor->speaks && !monitor->rows_reach_terminal, fraction);
        interrupts_defer();
    }
    say_warnings(monitor);
    if (fraction < 1)
        progress_update(&monitor->progress, fraction);
    else
        progress_clear(&monitor->progress);
    return pending_interrupt();
}

static int add_to_picture(void *context, kdk_table *table, size_t frame, size_t first, size_t count)
{
    struct monitor *monitor = context;
    if (count) return !picture_add(monitor->picture, table, frame, first, count);
    if (!kdk_table_describe(table)->bodies) return !picture_check(table, &monitor->request);
    monitor->picture = picture_create(table, &monitor->request);
    return !monitor->picture;
}

static void present(const struct monitor *monitor, bool json)
{
    json_t *summary = json_loads(kdk_job_summary(monitor->job), 0, NULL);
    char title[MESSAGE_SIZE];
    bool drawn =
        (summary || fail_memory()) &&
        (!monitor->picture || picture_draw(monitor->picture, summary_forces(summary, "free flight", title)));
    if (drawn && monitor->request.path && !monitor->picture)
        warning("%s is not drawn, since there is no crossing to draw", monitor->request.path);
    if (drawn && json) print_summary_json(summary);
    if (drawn && !json) print_summary_text(summary);
    json_decref(summary);
}

static bool is_printed(const json_t *keys, const char *key)
{
    const char *file = json_string_value(json_object_get(keys, key));
    return file && strcmp(file, "-") == 0;
}

static bool prepare(struct monitor *monitor, kdk_job *job, bool json)
{
    const json_t *keys = kdk_job_keys(job);
    if (json && is_printed(keys, "output"))
        return fail_usage("--json and -o - both write to standard output; send the bodies to a file");
    if (json && is_printed(keys, "events"))
        return fail_usage(
            "--json and --events - both write to standard output; send the crossings to a file");
    monitor->rows_reach_terminal = is_printed(keys, "output") && isatty(STDOUT_FILENO) &&
                                   (json_object_get(keys, "every") || json_object_get(keys, "at"));
    kdk_job_set_ranks(job, ranks());
    kdk_job_observe(job, observe, monitor);
    if (!json_object_get(keys, "plot")) return true;
    (json_object_get(keys, "section") ? kdk_job_receive_crossings
                                      : kdk_job_receive_frames)(job, add_to_picture, monitor);
    return !monitor->speaks || request_read(&monitor->request, job);
}

void follow_job(kdk_job *job, enum summary summary)
{
    const bool json = summary == JSON_SUMMARY;
    struct monitor monitor = {.job = job, .speaks = ranks()->index == 0};
    if (!prepare(&monitor, job, json)) return;
    interrupts_watch(job);
    kdk_status status = kdk_job_run(job);
    interrupts_watch(NULL);
    bool lost_pipe = status == KDK_ERROR_FILE && ferror(stdout);
    if (pending_interrupt() && (status == KDK_CANCELLED || lost_pipe))
        fail_interrupted(kdk_job_resume_command(job));
    /* Any other cancelling is for a failure that the picture or another rank has recorded. */
    if (status != KDK_CANCELLED) io_ok(status);
    progress_clear(&monitor.progress);
    say_warnings(&monitor);
    if (status == KDK_OK && monitor.speaks && summary) present(&monitor, json);
    picture_destroy(monitor.picture);
}
