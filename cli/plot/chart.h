/* Draws points with gnuplot. */
#ifndef CLI_PLOT_CHART_H
#define CLI_PLOT_CHART_H

#include <stdbool.h>
#include <stddef.h>

struct chart {
    double (*points)[2]; /* each body's frames in turn; those that are not finite are left out */
    bool *breaks;        /* for each point, whether no line leads to it */
    size_t bodies, frames;
    size_t weight; /* the bodies that a point stands for */
    const char *labels[2];
    bool same_scale; /* both axes are lengths */
};

bool chart_draw(const struct chart *chart, const char *title, const char *path);

#endif
