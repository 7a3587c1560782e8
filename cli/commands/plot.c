#include "cli/commands/plot.h"

#include <string.h>

#include "cli/options/arguments.h"
#include "cli/options/wording.h"
#include "cli/plot/gnuplot.h"
#include "cli/plot/picture.h"

static void plot(const char *path, const char *const columns[2], const char *output)
{
    kdk_table *table;
    if (!io_ok(kdk_table_open(&table, path, NULL, 0))) return;
    const kdk_table_info *info = kdk_table_describe(table);
    struct picture *picture = picture_create(table, columns);
    bool added = picture != NULL;
    for (size_t frame = 0; added && frame < info->frames; frame++)
        added = picture_add(picture, table, frame, 0, info->bodies);
    if (added) picture_draw(picture, strcmp(path, "-") == 0 ? "standard input" : basename(path), output);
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
        plot(arguments.file, columns, output);
    arguments_free(&arguments);
    return exit_status();
}
