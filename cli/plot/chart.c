#include "cli/plot/chart.h"

#include <math.h>
#include <stdlib.h>

#include "cli/plot/gnuplot.h"
#include "cli/terminal/report.h"

enum {
    MOST_DOTS = 5000,
    MOST_BINS = 400,
    QUANTILE_SAMPLE = 20000,
    HEIGHT = 860,
    WIDTH = 900,
    COLOUR_BAR = 100
};

/* A density picture leaves out this part of the bodies on each side, so that a few far ones do not shrink it.
 */
static const double OUTLIERS = 0.002, MARGIN = 0.06;

struct range {
    double low, high;
};

static bool is_drawn(const double point[2])
{
    return isfinite(point[0]) && isfinite(point[1]);
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool find_range(const struct chart *chart, int axis, bool dense, struct range *range)
{
    size_t points = chart->bodies * chart->frames, stride = dense ? points / QUANTILE_SAMPLE + 1 : 1;
    double *values = calloc(points / stride + 1, sizeof *values);
    if (!values) return fail_memory();
    size_t count = 0, seen = 0;
    for (size_t i = 0; i < points; i++)
        if (is_drawn(chart->points[i]) && seen++ % stride == 0) values[count++] = chart->points[i][axis];
    qsort(values, count, sizeof *values, compare_doubles);
    size_t skipped = dense ? (size_t)(OUTLIERS * (double)count) : 0;
    if (count) *range = (struct range){values[skipped], values[count - 1 - skipped]};
    free(values);
    return count || fail("there is nothing to draw: no body has finite numbers in both %s and %s",
                         chart->labels[0], chart->labels[1]);
}

static bool find_view(const struct chart *chart, bool dense, struct range view[2])
{
    if (!find_range(chart, 0, dense, &view[0]) || !find_range(chart, 1, dense, &view[1])) return false;
    double widths[] = {view[0].high - view[0].low, view[1].high - view[1].low};
    for (int axis = 0; axis < 2; axis++) {
        double middle = view[axis].low / 2 + view[axis].high / 2;
        double width = chart->same_scale ? fmax(widths[0], widths[1]) : widths[axis];
        if (width <= 1e-12 * fabs(middle)) width = middle ? fabs(middle) : 1;
        view[axis] = (struct range){middle - (0.5 + MARGIN) * width, middle + (0.5 + MARGIN) * width};
    }
    return true;
}

static void write_frame(FILE *script, const char *path, const struct chart *chart, const char *title,
                        const struct range view[2])
{
    fputs("unset key\nset size square\nset tics out nomirror\nset border linecolor rgb '#404040'\nset title ",
          script);
    gnuplot_quote(script, path, title);
    for (int axis = 0; axis < 2; axis++) {
        fprintf(script, "\nset format %c '%%g'\nset %crange [%.17e:%.17e]\nset %clabel ", 'x' + axis,
                'x' + axis, view[axis].low, view[axis].high, 'x' + axis);
        gnuplot_quote(script, path, chart->labels[axis]);
    }
    fputc('\n', script);
}

static bool write_density(FILE *script, const struct chart *chart, const struct range view[2])
{
    size_t bins = (size_t)fmin(sqrt((double)chart->bodies), MOST_BINS), most = 10;
    size_t *counts = calloc(bins * bins, sizeof *counts);
    if (!counts) return fail_memory();
    double dx = (view[0].high - view[0].low) / (double)bins, dy = (view[1].high - view[1].low) / (double)bins;
    for (size_t i = 0; i < chart->bodies; i++) {
        double x = (chart->points[i][0] - view[0].low) / dx, y = (chart->points[i][1] - view[1].low) / dy;
        if (x >= 0 && x < (double)bins && y >= 0 && y < (double)bins)
            counts[(size_t)y * bins + (size_t)x] += chart->weight;
    }
    fputs("$counts << END\n", script);
    for (size_t i = 0; i < bins * bins; i++) {
        fprintf(script, "%zu%c", counts[i], (i + 1) % bins ? ' ' : '\n');
        if (counts[i] > most) most = counts[i];
    }
    free(counts);
    fprintf(
        script,
        "END\n"
        "set palette defined (0 '#000004', 1 '#320a5e', 2 '#781c6d', 3 '#bc3754', 4 '#ed6925', 5 '#fbb61a', "
        "6 '#fcffa4')\n"
        "set logscale cb\nset cbrange [0.5:%zu]\nset format cb '%%g'\nset cblabel 'bodies in a cell'\n"
        "set rmargin at screen 0.85\n"
        "plot $counts matrix using (%.17e + ($1 + 0.5) * %.17e):(%.17e + ($2 + 0.5) * %.17e):"
        "($3 > 0 ? $3 : 0.5) with image\n",
        most, view[0].low, dx, view[1].low, dy);
    return true;
}

/* A blank line parts two tracks, or two pieces of one. */
static void write_points(FILE *script, const struct chart *chart, const char *block, size_t first_frame)
{
    fprintf(script, "%s << END\n", block);
    for (size_t body = 0; body < chart->bodies; body++) {
        for (size_t frame = first_frame; frame < chart->frames; frame++) {
            const double *point = chart->points[body * chart->frames + frame];
            if (chart->breaks[body * chart->frames + frame] && frame > first_frame) fputc('\n', script);
            if (is_drawn(point)) fprintf(script, "%.17g %.17g %zu", point[0], point[1], body % 8 + 1);
            fputc('\n', script);
        }
        fputc('\n', script);
    }
    fputs("END\n", script);
}

static void write_tracks(FILE *script, const struct chart *chart)
{
    static const char *const colours[] = {"0072b2", "d55e00", "009e73", "cc79a7",
                                          "e69f00", "56b4e9", "7b52ab", "555555"};
    for (int i = 0; i < 8; i++) fprintf(script, "set linetype %d linecolor rgb '#%s'\n", i + 1, colours[i]);
    fputs("set grid linetype 8 linecolor rgb '#e6e6e6'\n", script);
    write_points(script, chart, "$ends", chart->frames - 1);
    if (chart->frames == 1) {
        fprintf(script, "plot $ends using 1:2 with points pointtype 7 pointsize %.2f linetype 1\n",
                fmin(1.2, 0.2 + 8 / sqrt((double)chart->bodies)));
        return;
    }
    write_points(script, chart, "$tracks", 0);
    fputs("plot $tracks using 1:2:3 with lines linecolor variable, "
          "$ends using 1:2:3 with points pointtype 7 pointsize 1.1 linecolor variable\n",
          script);
}

bool chart_draw(const struct chart *chart, const char *title, const char *path)
{
    bool dense = chart->bodies > MOST_DOTS;
    struct range view[2];
    FILE *script =
        find_view(chart, dense, view) ? gnuplot_begin(path, WIDTH + dense * COLOUR_BAR, HEIGHT) : NULL;
    if (!script) return false;
    write_frame(script, path, chart, title, view);
    if (!dense) {
        write_tracks(script, chart);
    } else if (!write_density(script, chart, view)) {
        fclose(script);
        return false;
    }
    return gnuplot_finish(script, path);
}
