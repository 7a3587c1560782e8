#include "cli/commands/plot.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "cli/options/arguments.h"
#include "cli/options/wording.h"
#include "cli/plot/gnuplot.h"
#include "cli/plot/picture.h"

/* Every body of a frame is read, and a small file can declare any number. */
static const double MOST_BODIES = 2e9;

static kdk_table *open_table(const char *path, const char *group)
{
    json_t *keys = json_pack("{s:s*}", "group", group);
    char *description = json_dumps(keys, 0), worded[MESSAGE_SIZE];
    kdk_table *table = NULL;
    if (description || fail_usage("--group takes a name in UTF-8"))
        io_ok(kdk_table_open(&table, path, description, 0));
    free(description);
    json_decref(keys);
    for (size_t i = 0; kdk_table_warning(table, i); i++)
        warning("%s", with_flags(worded, kdk_table_warning(table, i)));
    return table;
}

static void plot(const struct arguments *arguments, const char *const columns[2], const char *output)
{
    const char *path = arguments->file, *name = strcmp(path, "-") == 0 ? "standard input" : basename(path);
    kdk_table *table = open_table(path, arguments_find(arguments, "group"));
    if (!table) return;
    size_t bodies = kdk_table_describe(table)->bodies;
    bool fits = (double)bodies <= MOST_BODIES ||
                fail("%s declares %zu bodies, and plot reads at most %.0f", path, bodies, MOST_BODIES);
    struct picture *picture = fits ? picture_create(table, columns) : NULL;
    if (picture && picture_add_all(picture, table)) picture_draw(picture, name, output);
    picture_destroy(picture);
    kdk_table_close(table);
}

/* Cuts X,Y in argv itself. */
static bool cut_columns(const char *value, const char *columns[2])
{
    char *comma = value ? strchr(value, ',') : NULL;
    if (!comma) return !value || fail_usage("--columns takes two names, such as x,vx, not '%s'", value);
    *comma = '\0';
    columns[0] = value;
    columns[1] = comma + 1;
    return true;
}

int command_plot(int argc, char **argv)
{
    struct arguments arguments;
    const char *columns[2] = {0}, *output;
    if (arguments_parse(&arguments, FOR_PLOT, argc, argv) &&
        cut_columns(arguments_find(&arguments, "columns"), columns) &&
        ((output = arguments_find(&arguments, "output")) ||
         fail_usage("plot needs -o PICTURE.png or -o PICTURE.svg")) &&
        gnuplot_check(output))
        plot(&arguments, columns, output);
    arguments_free(&arguments);
    return exit_status();
}
