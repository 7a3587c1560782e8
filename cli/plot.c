/* kickdrift plot: a picture of a file. */
#include <string.h>

#include "cli/commands.h"
#include "cli/gnuplot.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/picture.h"
#include "cli/report.h"

static bool add_frames(struct picture *picture, struct input *input)
{
    for (size_t frame = 0; frame < input->frames; frame++) {
        if (!picture_wants_frame(picture, frame)) continue;
        for (struct rows rows = {.frame = frame}; (rows.count = block_rows(rows.first, input->count));
             rows.first += rows.count) {
            if (!input->read(input, &rows)) return false;
            picture_add(picture, &rows);
        }
    }
    return true;
}

static void plot(const struct options *options)
{
    struct input input;
    struct picture *picture = NULL;
    if (input_open(&input, options->file))
        picture = picture_create(&input.schema, options->columns, input.count, input.frames);
    if (picture && add_frames(picture, &input)) picture_draw(picture, basename(input.name), options->output);
    picture_destroy(picture);
    input_close(&input);
}

int command_plot(int argc, char **argv)
{
    struct options options;
    options_init(&options);
    if (options_parse(&options, FOR_PLOT, argc, argv) &&
        (options.output || fail_usage("plot needs -o PICTURE.png or -o PICTURE.svg")) &&
        gnuplot_check(options.output))
        plot(&options);
    options_free(&options);
    return exit_status();
}
