#include "cli/output.h"

#include "cli/frame.h"
#include "cli/gnuplot.h"
#include "cli/interrupt.h"
#include "cli/ranks.h"
#include "cli/report.h"

static bool check_file(const char *path)
{
    if (is_standard_stream(path)) return true;
    if (!is_h5_name(path) && !has_extension(path, ".csv"))
        return fail_usage("cannot tell the format of %s; end its name with .csv or .h5, or use - for CSV on "
                          "standard output",
                          path);
    return (!is_h5_name(path) || h5_available(path)) && replacement_check(path);
}

bool output_check(const struct options *options)
{
    return ranks_index() != 0 || ((!options->output || check_file(options->output)) &&
                                  (!options->plot || gnuplot_check(options->plot)));
}

static bool open_file(struct output *output, const char *path)
{
    bool h5 = is_h5_name(path);
    enum column_type types[MAX_COLUMNS];
    if (h5 && !find_column_types(output->job, types)) return false;
    if (ranks_index() != 0) return true;
    if (!is_standard_stream(path) && !replacement_open(&output->file, path)) return false;
    if (h5)
        output->h5 = h5_create(&output->file, output->job, types);
    else
        output->csv = is_standard_stream(path) ? stdout : output->file.file;
    return output->h5 || output->csv;
}

bool output_open(struct output *output, const struct job *job)
{
    const struct options *options = &job->options;
    output->job = job;
    if (options->output && !open_file(output, options->output)) return false;
    if (!options->plot || ranks_index() != 0) return true;
    output->picture = picture_create(&job->frame, options->columns, job->bodies.count, job->schedule.frames);
    return output->picture != NULL;
}

bool output_accept(void *context, const struct buffer *message)
{
    struct output *output = context;
    const struct job *job = output->job;
    if (pending_interrupt()) return fail_interrupted(pending_interrupt(), job->options.checkpoint);
    struct rows rows;
    if (!frame_decode(job, message, &rows)) return false;
    if (output->picture) picture_add(output->picture, &rows);
    if (!options_want_snapshots(&job->options)) {
        /* Earlier frames are for the picture alone. */
        if (rows.frame + 1 < job->schedule.frames) return true;
        rows.frame = 0;
    }
    if (!output->csv) return !output->h5 || h5_write_rows(output->h5, &rows);
    csv_write_rows(output->csv, job, &rows);
    return !ferror(output->csv) ||
           fail("cannot write %s: %m", output->csv == stdout ? "to standard output" : job->options.output);
}

static bool close_h5(struct output *output)
{
    struct h5_writer *writer = output->h5;
    output->h5 = NULL;
    return !writer || h5_finish(writer);
}

/* With a title such as "galaxy + drag". */
static bool draw(const struct output *output)
{
    const struct job *job = output->job;
    char title[PLACE_SIZE] = "free flight";
    size_t used = 0;
    for (int i = 0; i < job->options.force_count && used < sizeof title; i++)
        used += (size_t)snprintf(title + used, sizeof title - used, "%s%s", i ? " + " : "",
                                 kdk_force_describe(job->forces[i])->name);
    return picture_draw(output->picture, title, job->options.plot);
}

bool output_commit(struct output *output)
{
    if (output->csv == stdout && fflush(stdout) != 0) return fail("cannot write to standard output: %m");
    return close_h5(output) && (!output->file.file || replacement_commit(&output->file)) &&
           (!output->picture || draw(output));
}

void output_close(struct output *output)
{
    close_h5(output);
    replacement_discard(&output->file);
    picture_destroy(output->picture);
}
