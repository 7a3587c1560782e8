/* The points of a picture, once they are gathered, and how they are drawn. */
#pragma once

#include <math.h>
#include <stdio.h>

#include "cli/terminal/report.h"

enum { MOST_NAMES = 20, OTHER_NAMES = MOST_NAMES, LEGEND_PLACES, NAME_SIZE = 256 };

/* Of what has no colour of its own. */
enum { GREY = 0xb0b0b0 };

/* The names that a picture tells apart. Starts as zeros. */
struct legend {
    int count;
    char names[MOST_NAMES][NAME_SIZE];
    bool used[LEGEND_PLACES];
};

/* A chart's scales are its two axes and its colours. */
enum { COLOUR = 2, SCALES };

struct range {
    double low, high;
};

enum chart_kind {
    TRACKS,   /* lines through the frames of a few bodies */
    DOTS,     /* a dot for each body */
    CELLS,    /* a grid that sums up many bodies */
    CROSSINGS /* a speck for each row of a section */
};

enum colouring {
    PLAIN,    /* as suits the kind */
    BY_NAME,  /* with a legend */
    BY_VALUE, /* with a scale */
    BY_BODY   /* the values are indices of bodies */
};

struct chart {
    enum chart_kind kind;
    enum colouring colouring;
    size_t bodies, frames;
    size_t weight; /* the bodies that a point stands for */

    /* For each body, its frames in turn. */
    double (*points)[2];  /* those that are not finite are left out */
    bool *breaks;         /* for tracks, whether no line leads to the point */
    double *values;       /* unless the colouring is plain */
    unsigned char *names; /* places in the legend, likewise */

    double *times; /* of the frames; NaN if unknown */
    struct legend legend;
    char *labels[SCALES];
    struct range wanted[SCALES]; /* NaN for an end that is left to the points */
    bool same_scale;             /* both axes are lengths */

    /* While it is drawn. The view is the same in every frame. */
    const char *path;
    struct range view[SCALES];
    bool logarithmic; /* of the colours */
    FILE *script;
    size_t frame;
};

static inline size_t point_of(const struct chart *chart, size_t body, size_t frame)
{
    return body * chart->frames + frame;
}

static inline bool is_drawn(const struct chart *chart, size_t point)
{
    return isfinite(chart->points[point][0]) && isfinite(chart->points[point][1]);
}

enum { MOST_ANIMATION_FRAMES = 200 };

/* Draws its last frame, or in a .gif one frame after another. The title ends with the time. */
bool chart_draw(struct chart *chart, const char *subject, const char *tally);

/* ---- cells.c and marks.c ---- */

/* The most bodies in a cell, in any frame. */
bool cells_find_fullest(const struct chart *chart, double *bodies);
/* These write the frame's data, and a plot command that is not yet ended. Tracks start at the frame `since`.
 */
bool cells_write(const struct chart *chart);
bool marks_write(const struct chart *chart, size_t since);

/* ---- view.c ---- */

bool view_find(struct chart *chart);
/* A value as the scale of colours shows it: within its range, or NaN if it is not finite. */
double view_clamp(const struct chart *chart, double value);
/* Which cell of a square grid over the view holds a point. False if none does. */
bool view_cell(const struct chart *chart, size_t point, size_t side, size_t *cell);

/* ---- legend.c ---- */

/* Gives each status the same place, and so the same colour, in every picture. */
void legend_reserve_statuses(struct legend *legend);
/* A name's place, which is OTHER_NAMES once the rest are taken. */
unsigned char legend_place(struct legend *legend, const char *name);
const char *legend_name(const struct legend *legend, int place);

/* Colours are 0xRRGGBB. */
unsigned legend_colour(int place);
/* An endless series, in which neighbours differ most. */
unsigned distinct_colour(double index);

/* ---- jumps.c ---- */

/* What goes with a point of a chart. NaN for what is unknown. */
struct motion {
    double time, velocity[2];
};

/* For an axis of the chart that is a position or an angle, marks the points that follow a jump. A period of 0
 * is unknown: a jump is then a move across half the picture, against the velocity and too far for it. */
void mark_jumps(struct chart *chart, const struct motion *motions, int axis, double period);
