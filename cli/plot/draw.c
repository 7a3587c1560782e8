/* Draws a chart with gnuplot: its last frame, or in a .gif one frame after another. */
#include "cli/plot/chart.h"

#include <string.h>

#include "cli/plot/gnuplot.h"

enum { HEIGHT = 860, WIDTH = 900, COLOUR_BAR = 130, LEGEND = 240 };
enum { TEXT_SIZE = 1024, LONGEST_SUBJECT = 200, LONGEST_NAME = 22 };

/* In an animation, a track is this part of the whole. */
static const double TAIL = 0.15;

/* The length of the start of a text that has at most so many characters of UTF-8. */
static int start_of(const char *text, int characters)
{
    int length = 0;
    while (text[length] && length < TEXT_SIZE / 2 && ((text[length] & 0xC0) == 0x80 || characters--))
        length++;
    return length;
}

static void set_text(const struct chart *chart, const char *what, const char *text)
{
    fprintf(chart->script, "set %s ", what);
    gnuplot_quote(chart->script, chart->path, text);
    fputc('\n', chart->script);
}

static int side_panel(const struct chart *chart)
{
    if (chart->colouring == BY_NAME) return LEGEND;
    return chart->colouring == BY_VALUE || chart->kind == CELLS ? COLOUR_BAR : 0;
}

/* Tics get more digits only where the usual six would not tell them apart. */
static void set_scale(FILE *script, const char *scale, struct range range)
{
    bool narrow = range.high - range.low < 1e-3 * fabs(range.low);
    fprintf(script, "set format %s '%%.%dg'\nset %srange [%.17e:%.17e]\n", scale, narrow ? 12 : 6, scale,
            range.low, range.high);
}

static void write_axes(const struct chart *chart)
{
    FILE *script = chart->script;
    fputs("unset key\nset size square\nset tics out nomirror\nset border linecolor rgb '#404040'\n"
          "set clip two\n",
          script);
    for (int axis = 0; axis < 2; axis++) {
        set_scale(script, axis ? "y" : "x", chart->view[axis]);
        set_text(chart, axis ? "ylabel" : "xlabel", chart->labels[axis]);
    }
    int panel = side_panel(chart);
    if (panel) fprintf(script, "set rmargin at screen %.3f\n", (WIDTH - 50.0) / (WIDTH + panel));
    if (chart->kind != CELLS) fputs("set grid linetype 1 linecolor rgb '#e6e6e6'\n", script);
}

/* A GIF has 256 colours, of which text needs some. */
static void write_colour_bar(const struct chart *chart, const char *palette, struct range range,
                             bool logarithmic, const char *label)
{
    fprintf(chart->script, "set palette defined (%s)\n", palette);
    if (gnuplot_animates(chart->path)) fputs("set palette maxcolors 128\n", chart->script);
    if (logarithmic) fputs("set logscale cb\n", chart->script);
    set_scale(chart->script, "cb", range);
    set_text(chart, "cblabel offset 1", label);
}

/* Cells take their names' colours from a palette. */
static void write_legend_box(const struct chart *chart)
{
    FILE *script = chart->script;
    fputs("set palette defined (", script);
    for (int place = 0; place < LEGEND_PLACES; place++)
        fprintf(script, "%s%d '#%06x'", place ? ", " : "", place, legend_colour(place));
    fprintf(script, ")\nset palette maxcolors %d\nset cbrange [-0.5:%d.5]\nunset colorbox\n", LEGEND_PLACES,
            LEGEND_PLACES - 1);
    set_text(chart, "key at graph 1.01, graph 1 left top Left reverse samplen 1 title",
             chart->labels[COLOUR]);
}

static bool write_colours(const struct chart *chart)
{
    static const char inferno[] =
        "0 '#000004', 1 '#320a5e', 2 '#781c6d', 3 '#bc3754', 4 '#ed6925', 5 '#fbb61a', 6 '#fcffa4'";
    static const char viridis[] =
        "0 '#440154', 1 '#414487', 2 '#2a788e', 3 '#22a884', 4 '#7ad151', 5 '#e5dc19'";
    if (chart->colouring == BY_NAME) write_legend_box(chart);
    if (chart->colouring == BY_VALUE)
        write_colour_bar(chart, viridis, chart->view[COLOUR], chart->logarithmic, chart->labels[COLOUR]);
    if (chart->colouring != PLAIN || chart->kind != CELLS) return true;
    double fullest;
    if (!cells_find_fullest(chart, &fullest)) return false;
    write_colour_bar(chart, inferno, (struct range){0.5 * (double)chart->weight, fmax(fullest, 10)}, true,
                     "bodies in a cell");
    return true;
}

static void write_legend(const struct chart *chart)
{
    const struct legend *legend = &chart->legend;
    for (int place = 0; place < LEGEND_PLACES; place++) {
        if (!legend->used[place]) continue;
        const char *name = legend_name(legend, place);
        char shown[TEXT_SIZE];
        int length = start_of(name, LONGEST_NAME);
        snprintf(shown, sizeof shown, "%.*s%s", length, name, name[length] ? "..." : "");
        fprintf(chart->script, ", NaN with points pointtype 7 pointsize 1.5 linecolor rgb '#%06x' title ",
                legend_colour(place));
        gnuplot_quote(chart->script, chart->path, shown);
    }
}

static bool write_frame(const struct chart *chart, const char *subject, const char *tally)
{
    const size_t frame = chart->frame;
    char title[TEXT_SIZE];
    int used = snprintf(title, sizeof title, "%.*s: %s", start_of(subject, LONGEST_SUBJECT), subject, tally);
    if (!isnan(chart->times[frame]))
        snprintf(title + used, sizeof title - (size_t)used, " %s t = %.10g",
                 chart->kind == TRACKS && !gnuplot_animates(chart->path) ? "up to" : "at",
                 chart->times[frame]);
    set_text(chart, "title", title);
    size_t tail = gnuplot_animates(chart->path) ? (size_t)ceil(TAIL * (double)chart->frames) : frame;
    bool written =
        chart->kind == CELLS ? cells_write(chart) : marks_write(chart, frame > tail ? frame - tail : 0);
    if (chart->colouring == BY_NAME) write_legend(chart);
    fputc('\n', chart->script);
    return written;
}

bool chart_draw(struct chart *chart, const char *subject, const char *tally)
{
    if (!view_find(chart) || !(chart->script = gnuplot_begin(chart->path, WIDTH + side_panel(chart), HEIGHT)))
        return false;
    write_axes(chart);
    bool written = write_colours(chart);
    const size_t last = chart->frames - 1,
                 stride = gnuplot_animates(chart->path) ? last / MOST_ANIMATION_FRAMES + 1 : chart->frames;
    for (chart->frame = last % stride; written && chart->frame <= last; chart->frame += stride)
        written = write_frame(chart, subject, tally);
    if (written) return gnuplot_finish(chart->script, chart->path);
    fclose(chart->script);
    return false;
}
