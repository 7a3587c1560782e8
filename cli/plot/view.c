/* Chooses what part of each scale a chart shows. It is the same in every frame. */
#include "cli/plot/chart.h"

#include <stdlib.h>

enum { QUANTILE_SAMPLE = 20000 };

/* A grid of cells leaves out this part of the bodies on each side, so that a few far ones do not shrink it.
 */
static const double OUTLIERS = 0.002, MARGIN = 0.06;
/* Colours are logarithmic if the median is this far below the top, or a given range spans its square. */
static const double LOPSIDED = 30;

/* The values of one scale, at the points that are shown. */
struct spread {
    struct range range; /* NaN if there are none */
    double median, least_positive;
};

static bool is_shown(const struct chart *chart, size_t point)
{
    for (int axis = 0; axis < 2; axis++)
        if (chart->points[point][axis] < chart->wanted[axis].low ||
            chart->points[point][axis] > chart->wanted[axis].high)
            return false;
    return is_drawn(chart, point);
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool find_spread(const struct chart *chart, int scale, struct spread *spread)
{
    size_t points = chart->bodies * chart->frames, stride = points / QUANTILE_SAMPLE + 1;
    if (stride % chart->frames == 0 && chart->frames > 1) stride++; /* or it would see one frame only */
    double *sample = calloc(points / stride + 1, sizeof *sample);
    if (!sample) return fail_memory();
    *spread = (struct spread){{NAN, NAN}, NAN, NAN};
    size_t count = 0, seen = 0;
    for (size_t i = 0; i < points; i++) {
        double value = scale == COLOUR ? chart->values[i] : chart->points[i][scale];
        if (!is_shown(chart, i) || !isfinite(value)) continue;
        spread->range = (struct range){fmin(spread->range.low, value), fmax(spread->range.high, value)};
        if (seen++ % stride == 0) sample[count++] = value;
    }
    qsort(sample, count, sizeof *sample, compare_doubles);
    size_t skipped = chart->kind == CELLS ? (size_t)(OUTLIERS * (double)count) : 0;
    if (skipped) spread->range = (struct range){sample[skipped], sample[count - 1 - skipped]};
    if (count) spread->median = sample[count / 2];
    while (skipped < count && sample[skipped] <= 0) skipped++;
    if (skipped < count) spread->least_positive = sample[skipped];
    free(sample);
    return true;
}

static struct range widen(struct range range, double width, double margin)
{
    double middle = range.low / 2 + range.high / 2;
    if (width <= 1e-12 * fabs(middle)) width = middle ? fabs(middle) : 1;
    return (struct range){middle - (0.5 + margin) * width, middle + (0.5 + margin) * width};
}

/* An end that was left open keeps clear of one that was given. */
static struct range overrule(struct range range, struct range wanted)
{
    double width = range.high - range.low;
    if (!isnan(wanted.low))
        range = (struct range){wanted.low, range.high > wanted.low ? range.high : wanted.low + width};
    if (!isnan(wanted.high))
        range = (struct range){range.low < wanted.high ? range.low : wanted.high - width, wanted.high};
    return range;
}

static bool is_open(struct range wanted)
{
    return isnan(wanted.low) && isnan(wanted.high);
}

static bool find_axes(struct chart *chart)
{
    struct spread x, y;
    if (!find_spread(chart, 0, &x) || !find_spread(chart, 1, &y)) return false;
    bool open = is_open(chart->wanted[0]) && is_open(chart->wanted[1]);
    if (isnan(x.range.low) && open)
        return fail("there is nothing to draw: no body has finite numbers in both %s and %s",
                    chart->labels[0], chart->labels[1]);
    /* A long run is not failed for this. */
    if (isnan(x.range.low)) {
        warning("the picture is empty: no point lies within --range");
        x.range = y.range = (struct range){0, 0};
    }
    struct range ranges[] = {x.range, y.range};
    double widths[] = {x.range.high - x.range.low, y.range.high - y.range.low};
    for (int axis = 0; axis < 2; axis++) {
        double width = chart->same_scale && open ? fmax(widths[0], widths[1]) : widths[axis];
        chart->view[axis] = overrule(widen(ranges[axis], width, MARGIN), chart->wanted[axis]);
    }
    return true;
}

static bool find_colours(struct chart *chart)
{
    struct spread spread;
    if (!find_spread(chart, COLOUR, &spread)) return false;
    struct range range = isnan(spread.median) ? (struct range){0, 1} : spread.range;
    struct range wanted = chart->wanted[COLOUR];
    bool lopsided =
        is_open(wanted) && range.low >= 0 && spread.median > 0 && range.high > LOPSIDED * spread.median;
    if (lopsided) {
        range.low = range.low > 0 ? range.low : spread.least_positive;
    } else {
        range = overrule(widen(range, range.high - range.low, 0), wanted);
    }
    chart->view[COLOUR] = range;
    chart->logarithmic = lopsided || (wanted.low > 0 && range.high > LOPSIDED * LOPSIDED * range.low);
    return true;
}

bool view_find(struct chart *chart)
{

    return find_axes(chart) && (chart->colouring != BY_VALUE || find_colours(chart));
}

double view_clamp(const struct chart *chart, double value)
{
    return isfinite(value) ? fmin(fmax(value, chart->view[COLOUR].low), chart->view[COLOUR].high) : NAN;
}

bool view_cell(const struct chart *chart, size_t point, size_t side, size_t *cell)
{
    *cell = 0;
    for (int axis = 1; axis >= 0; axis--) {
        struct range range = chart->view[axis];
        double fraction = (chart->points[point][axis] - range.low) / (range.high - range.low);
        if (!(fraction >= 0 && fraction <= 1)) return false;
        *cell = *cell * side + (size_t)fmin(fraction * (double)side, (double)side - 1);
    }
    return true;
}
