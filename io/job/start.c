/* Where a run starts if the description does not say: our own output goes on from its time. */
#include "io/job/parts.h"

#include "io/description/description.h"
#include "io/description/rules.h"

bool kdkio_settle_start(kdk_job *job)
{
    const struct input *input = &job->input;
    struct options *options = &job->options;
    if (input->is_unfinished)
        return fail("%s: some of the state in its last frame was never written; write it, or drop that frame",
                    input->name);
    if (job->resumed || json_object_get(job->restart.description, "t0")) return true;
    if (input->unclear_start) return fail_conflict("%s %s", input->name, input->unclear_start);
    if (input->time == 0) return true;
    double factor;
    char number[KDK_NUMBER_SIZE];
    if (!kdkio_time_factor(input, &options->units, &factor)) return false;
    options->t0 = (struct quantity){input->time * factor, .column = isnan(input->time) ? "t" : NULL};
    const char *start = options->t0.column ? "@t" : kdk_io_format_number(number, options->t0.value);
    return kdkio_description_set(job->restart.description, "t0", start) &&
           kdkio_check_rules(options, (struct job_context){!options->bodies, true, false, true}) &&
           (options->t0.value != options->until.value ||
            kdkio_warn_of(&job->restart.warnings,
                          "%s is already at t = %s, so no body moves; give a later `until`, or `t0` 0",
                          input->name, start));
}

bool kdkio_check_start(kdk_job *job)
{
    struct input *input = &job->input;
    if (job->resumed || json_object_get(job->restart.description, "t0") || input->is_output ||
        !input->reader || !kdk_system_reads_time(job->partition.system))
        return true;
    struct rows rows = {.frame = input->frames - 1, .count = 1};
    return input->read(input, &rows) &&
           (isnan(rows.time) || rows.time == 0 ||
            fail_conflict("%s is at t = %.17g, and a force depends on the time; give that as `t0`, or else 0",
                          input->name, rows.time));
}
