/* kickdrift plot: a picture of a file. */
#include "cli/commands/commands.h"

#include <string.h>

#include "cli/plot/gnuplot.h"
#include "cli/plot/picture.h"

/* Every body of a frame is read, and a small file can declare any number. */
static const double MOST_BODIES = 2e9;

static void plot(const struct arguments *arguments, const struct request *request)
{
    const char *path = arguments->file, *slash = strrchr(path, '/');
    const char *name = strcmp(path, "-") == 0 ? "standard input" : slash ? slash + 1 : path;
    kdk_table *table = open_bodies(arguments, gnuplot_animates(request->path) ? KDK_ALL_FRAMES : 0);
    if (!table) return;
    size_t bodies = kdk_table_describe(table)->bodies;
    bool fits = (double)bodies <= MOST_BODIES ||
                fail("%s declares %zu bodies, and plot reads at most %.0f", path, bodies, MOST_BODIES);
    struct picture *picture = fits ? picture_create(table, request) : NULL;
    if (picture && picture_add_all(picture, table)) picture_draw(picture, name);
    picture_destroy(picture);
    kdk_table_close(table);
}

/* The flags that say what to draw are keys of a job, which therefore reads them, though it never runs. */
static bool read_flags(struct request *request, kdk_job *job, const struct arguments *arguments)
{
    static const char *const keys[] = {"columns", "range", "color"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *value = arguments_find(arguments, keys[i]);
        if (value && !io_ok(kdk_job_set(job, keys[i], value))) return false;
    }
    const char *output = arguments_find(arguments, "output");
    return (output || fail_usage("plot needs -o PICTURE, whose name ends with .png, .svg or .gif")) &&
           io_ok(kdk_job_set(job, "plot", output)) && io_ok(kdk_job_description(job, &(const char *){0})) &&
           request_read(request, job);
}

void command_plot(const struct arguments *arguments)
{
    struct request request;
    kdk_job *job = NULL;
    if (io_ok(kdk_job_create(&job, NULL)) && read_flags(&request, job, arguments)) plot(arguments, &request);
    kdk_job_destroy(job);
}
