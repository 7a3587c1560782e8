/* Bodies one by one: tracks, dots and crossings. */
#include "cli/plot/chart.h"

#include <stdlib.h>

/* Crossings nearer than this part of the view hide each other, so only one of them is written. */
enum { SPECKS_A_SIDE = 700 };

/* A whole track has the name that its body has in the frame, so that it shows where that body came from. */
static double colour_of(const struct chart *chart, size_t body, size_t point)
{
    if (chart->colouring == BY_VALUE) return view_clamp(chart, chart->values[point]);
    if (chart->colouring == BY_NAME) return legend_colour(chart->names[point_of(chart, body, chart->frame)]);
    if (chart->colouring == BY_BODY) return distinct_colour(chart->values[point]);
    return distinct_colour(chart->kind == TRACKS ? (double)body : 0);
}

static void write_point(const struct chart *chart, size_t body, size_t frame)
{
    size_t point = point_of(chart, body, frame);
    const double *at = chart->points[point];
    if (is_drawn(chart, point))
        fprintf(chart->script, "%.17g %.17g %.15g", at[0], at[1], colour_of(chart, body, point));
    fputc('\n', chart->script);
}

/* A blank line parts two tracks, or two pieces of one. */
static void write_tracks(const struct chart *chart, size_t since)
{
    for (size_t body = 0; body < chart->bodies; body++) {
        for (size_t frame = since; frame <= chart->frame; frame++) {
            if (chart->breaks[point_of(chart, body, frame)]) fputc('\n', chart->script);
            write_point(chart, body, frame);
        }
        fputc('\n', chart->script);
    }
}

static bool write_dots(const struct chart *chart)
{
    bool *taken = calloc((size_t)SPECKS_A_SIDE * SPECKS_A_SIDE, sizeof *taken);
    if (!taken) return fail_memory();
    for (size_t body = 0, cell; body < chart->bodies; body++) {
        if (!view_cell(chart, point_of(chart, body, chart->frame), SPECKS_A_SIDE, &cell)) continue;
        if (!taken[cell]) write_point(chart, body, chart->frame);
        taken[cell] = chart->kind == CROSSINGS;
    }
    free(taken);
    return true;
}

static double dot_size(const struct chart *chart)
{
    double share = 1 / sqrt((double)chart->bodies);
    return chart->kind == TRACKS ? 1.1
           : chart->kind == DOTS ? fmin(1.2, 0.2 + 8 * share)
                                 : fmin(0.5, 0.15 + 8 * share);
}

/* What has no value goes first, in grey. */
static void write_layer(const struct chart *chart, const char *block, const char *style)
{
    if (chart->colouring == BY_VALUE)
        fprintf(chart->script,
                "%s using 1:(valid(3) ? NaN : $2) with %s linecolor rgb '#%06x' notitle, "
                "%s using 1:(valid(3) ? $2 : NaN):3 with %s linecolor palette notitle",
                block, style, GREY, block, style);
    else
        fprintf(chart->script, "%s using 1:2:3 with %s linecolor rgb variable notitle", block, style);
}

/* A point left of the view keeps gnuplot from finding no data. */
static void end_block(const struct chart *chart)
{
    const struct range *ranges = chart->view;
    fprintf(chart->script, "\n%.17g %.17g %.17g\nEND\n", 2 * ranges[0].low - ranges[0].high, ranges[1].low,
            ranges[COLOUR].low);
}

bool marks_write(const struct chart *chart, size_t since)
{
    FILE *script = chart->script;
    fputs("$dots << END\n", script);
    if (!write_dots(chart)) return false;
    end_block(chart);
    if (chart->kind == TRACKS) {
        fputs("$tracks << END\n", script);
        write_tracks(chart, since);
        end_block(chart);
    }
    fputs("plot ", script);
    if (chart->kind == TRACKS) {
        write_layer(chart, "$tracks", "lines");
        fputs(", ", script);
    }
    char style[64];
    snprintf(style, sizeof style, "points pointtype 7 pointsize %.2f", dot_size(chart));
    write_layer(chart, "$dots", style);
    return true;
}
