/* Finds where a body left through one periodic wall and came back through the other. */
#include "cli/plot/chart.h"

#include <math.h>

static double find_extent(const struct chart *chart, int axis)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < chart->bodies * chart->frames; i++)
        if (isfinite(chart->points[i][axis])) {
            low = fmin(low, chart->points[i][axis]);
            high = fmax(high, chart->points[i][axis]);
        }
    return high - low;
}

void mark_jumps(struct chart *chart, const struct motion *motions, int axis, double period)
{
    double extent = find_extent(chart, axis);
    for (size_t i = 0; i < chart->bodies * chart->frames; i++) {
        if (i % chart->frames == 0) continue;
        double move = chart->points[i][axis] - chart->points[i - 1][axis];
        double elapsed = motions[i].time - motions[i - 1].time;
        double before = motions[i - 1].velocity[axis] * elapsed, after = motions[i].velocity[axis] * elapsed;
        double expected = isfinite(before + after) ? (before + after) / 2 : 0;
        chart->breaks[i] |= period ? fabs(move - expected) > period / 2
                                   : fabs(move) > extent / 2 && move * before < 0 && move * after < 0 &&
                                         fabs(move) > 2 * fabs(expected);
    }
}
