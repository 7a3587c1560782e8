/* Many bodies as a grid. A cell shows how many it holds, or their mean value, or their commonest name. */
#include "cli/plot/chart.h"

#include <stdlib.h>

enum { LONGEST_SIDE = 400 };

struct cell {
    unsigned bodies, valued, named[LEGEND_PLACES];
    double sum;
};

static size_t side_of(const struct chart *chart)
{
    return (size_t)fmin(sqrt((double)chart->bodies), LONGEST_SIDE);
}

static struct cell *fill_cells(const struct chart *chart, size_t frame)
{
    size_t side = side_of(chart), place;
    struct cell *cells = calloc(side * side, sizeof *cells);
    if (!cells) fail_memory();
    for (size_t body = 0; cells && body < chart->bodies; body++) {
        size_t point = point_of(chart, body, frame);
        if (!view_cell(chart, point, side, &place)) continue;
        struct cell *cell = &cells[place];
        cell->bodies++;
        if (chart->colouring == BY_NAME) cell->named[chart->names[point]]++;
        if (chart->colouring != BY_VALUE || !isfinite(chart->values[point])) continue;
        cell->valued++;
        cell->sum += chart->values[point];
    }
    return cells;
}

bool cells_find_fullest(const struct chart *chart, double *bodies)
{
    *bodies = 0;
    for (size_t frame = 0; frame < chart->frames; frame++) {
        struct cell *cells = fill_cells(chart, frame);
        if (!cells) return false;
        for (size_t i = 0; i < side_of(chart) * side_of(chart); i++)
            *bodies = fmax(*bodies, (double)(cells[i].bodies * chart->weight));
        free(cells);
    }
    return true;
}

static int commonest_name(const struct cell *cell)
{
    int best = 0;
    for (int place = 1; place < LEGEND_PLACES; place++)
        if (cell->named[place] > cell->named[best]) best = place;
    return best;
}

/* gnuplot reads a matrix as floats, so a value goes as its fraction of the scale. It warns of NaN, so an
 * empty cell is -1. */
static void write_cell(FILE *script, const struct chart *chart, const struct cell *cell)
{
    struct range scale = chart->view[COLOUR];
    if (chart->colouring == PLAIN)
        fprintf(script, "%zu ", cell->bodies * chart->weight);
    else if (!(chart->colouring == BY_NAME ? cell->bodies : cell->valued))
        fputs("-1 ", script);
    else if (chart->colouring == BY_NAME)
        fprintf(script, "%d ", commonest_name(cell));
    else
        fprintf(script, "%.6g ",
                (view_clamp(chart, cell->sum / cell->valued) - scale.low) / (scale.high - scale.low));
}

bool cells_write(const struct chart *chart)
{
    FILE *script = chart->script;
    struct cell *cells = fill_cells(chart, chart->frame);
    if (!cells) return false;
    size_t side = side_of(chart);
    fputs("$cells << END\n", script);
    for (size_t i = 0; i < side * side; i++) {
        write_cell(script, chart, &cells[i]);
        if ((i + 1) % side == 0) fputc('\n', script);
    }
    free(cells);
    fputs("END\nplot $cells matrix using ", script);
    for (int axis = 0; axis < 2; axis++) {
        struct range range = chart->view[axis];
        fprintf(script, "(%.17e + ($%d + 0.5) * %.17e):", range.low, axis + 1,
                (range.high - range.low) / (double)side);
    }
    struct range scale = chart->colouring == BY_VALUE ? chart->view[COLOUR] : (struct range){0, 1};
    if (chart->colouring == PLAIN)
        fputs("($3 > 0 ? $3 : 0.5)", script);
    else
        fprintf(script, "($3 < 0 ? NaN : %.17e + $3 * %.17e)", scale.low, scale.high - scale.low);
    fputs(" with image notitle", script);
    return true;
}
