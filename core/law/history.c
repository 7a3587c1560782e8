#include "history.h"

#include "core/base/memory.h"

#include <math.h>

/* A spline that leaves its points' range by more than this part of it gives way to monotone cubics. */
#define MOST_SWING 0.25

static double value_in(const cubic_piece *piece, uint32_t k, double u)
{
    return ((piece->power[3][k] * u + piece->power[2][k]) * u + piece->power[1][k]) * u + piece->power[0][k];
}

static void cut_into_pieces(table *table, uint32_t k)
{
    const kdk_lookup *lookup = &table->lookup;
    const kdk_axis *axis = &lookup->axes[0];
    for (size_t cell = 0; cell + 1 < axis->points; cell++)
        for (int power = 0; power < 4; power++)
            for (int j = 0; j < 4; j++)
                table->pieces[cell].power[power][k] +=
                    axis->cells[cell].basis[power][j] * lookup->spline[(cell + j) * lookup->stride + k];
}

/* The widest range of any value serves for all, so that an axis along which a centre hardly moves is let be.
 */
static void survey(table *table)
{
    const kdk_lookup *lookup = &table->lookup;
    const kdk_axis *axis = &lookup->axes[0];
    double least[4] = {0}, most[4], range = 0;
    for (uint32_t k = 0; k < lookup->value_count; k++) {
        least[k] = most[k] = lookup->values[k];
        for (size_t i = 1; i < axis->points; i++) {
            least[k] = fmin(least[k], lookup->values[i * lookup->stride + k]);
            most[k] = fmax(most[k], lookup->values[i * lookup->stride + k]);
        }
        range = fmax(range, fmax(most[k] - least[k], 1e-9 * fabs(most[k]))); /* less is rounding */
    }
    table->least = least[0];
    for (size_t cell = 0; range > 0 && cell + 1 < axis->points; cell++) {
        const double width = 1 / axis->cells[cell].per_width;
        for (uint32_t k = 0; k < lookup->value_count; k++) {
            const double middle = value_in(&table->pieces[cell], k, 0.5);
            const double swing = fmax(least[k] - middle, middle - most[k]) / range;
            if (swing <= table->swing) continue;
            table->swing = swing;
            table->swing_time = axis->cells[cell].start + 0.5 * width;
        }
    }
}

/* Hermite's cubic, from the values and slopes at a cell's ends. */
static void join(table *table, uint32_t k, size_t cell, double first_slope, double last_slope)
{
    const kdk_lookup *lookup = &table->lookup;
    const double *value = lookup->values + cell * lookup->stride + k, rise = value[lookup->stride] - *value;
    const double per_width = lookup->axes[0].cells[cell].per_width;
    const double first = first_slope / per_width, last = last_slope / per_width;
    const double powers[4] = {*value, first, 3 * rise - 2 * first - last, first + last - 2 * rise};
    for (int power = 0; power < 4; power++) table->pieces[cell].power[power][k] = powers[power];
}

/* A slope with which the cubics stay between their points. Fritsch & Butland 1984, SIAM J. Sci. Stat. Comput.
 * 5, 300. */
static double monotone_slope(const kdk_lookup *lookup, uint32_t k, size_t point)
{
    const kdk_axis *axis = &lookup->axes[0];
    double secant[2], width[2];
    for (size_t side = 0; side < 2; side++) {
        const size_t cell = point + side == 0 ? 0 : smaller(point + side - 1, axis->points - 2);
        const double *value = lookup->values + cell * lookup->stride + k;
        width[side] = 1 / axis->cells[cell].per_width;
        secant[side] = (value[lookup->stride] - *value) / width[side];
    }
    if (!(secant[0] * secant[1] > 0)) return 0;
    return 3 * (width[0] + width[1]) /
           ((width[0] + 2 * width[1]) / secant[0] + (2 * width[0] + width[1]) / secant[1]);
}

kdk_status kdki_make_history(table **made, const table_form *form, const kdk_data *data)
{
    table *history;
    TRY(kdki_make_table(&history, form, data));
    const size_t points = history->lookup.axes[0].points;
    history->pieces = kdki_array_create(points - 1, sizeof(cubic_piece));
    if (!history->pieces) {
        kdki_drop_table(history);
        return FAIL_MEMORY();
    }
    for (uint32_t k = 0; k < history->lookup.value_count; k++) cut_into_pieces(history, k);
    survey(history);
    /* As where close points meet sparse ones. */
    if (history->swing <= MOST_SWING) history->swing = 0;
    for (uint32_t k = 0; history->swing > 0 && k < history->lookup.value_count; k++)
        for (size_t cell = 0; cell + 1 < points; cell++)
            join(history, k, cell, monotone_slope(&history->lookup, k, cell),
                 monotone_slope(&history->lookup, k, cell + 1));
    *made = history;
    return KDK_OK;
}

static double value_at_time(const table *history, double t)
{
    const kdk_axis *axis = &history->lookup.axes[0];
    const size_t cell = kdk_cell_of(axis, kdk_on_axis(axis, t));
    return value_in(&history->pieces[cell], 0, (t - axis->cells[cell].start) * axis->cells[cell].per_width);
}

/* Simpson's rule, which is exact within a cell. */
static double area(const table *rate, double from, double to)
{
    return (to - from) / 6 *
           (value_at_time(rate, from) + 4 * value_at_time(rate, 0.5 * (from + to)) + value_at_time(rate, to));
}

/* The integral is a spline through the rate's points and their midpoints, so that it can bend between two. */
kdk_status kdki_integrate_history(table **made, const table *rate)
{
    const kdk_axis *axis = &rate->lookup.axes[0];
    const size_t count = 2 * axis->points - 1;
    double *t = kdki_array_create(2 * count, sizeof *t);
    if (!t) return FAIL_MEMORY();
    double *sums = t + count;
    for (size_t i = 0; i < count; i += 2) t[i] = i + 1 < count ? axis->cells[i / 2].start : axis->high;
    for (size_t i = 1; i < count; i += 2) t[i] = 0.5 * (t[i - 1] + t[i + 1]);
    for (size_t i = 1; i < count; i++) sums[i] = sums[i - 1] + area(rate, t[i - 1], t[i]);
    const double zero = kdk_on_axis(axis, 0);
    const size_t before = 2 * kdk_cell_of(axis, zero);
    const double at_zero = sums[before] + area(rate, t[before], zero) - zero * value_at_time(rate, zero);
    for (size_t i = 0; i < count; i++) sums[i] -= at_zero;

    const kdk_data data = {rate->origin, 2, (kdk_array[]){{"t", 1, {count}, t}, {"sum", 1, {count}, sums}},
                           NULL};
    table_form form;
    kdk_status status = kdki_form_in_time(&form, "sum", &data);
    if (!status) status = kdki_make_history(made, &form, &data);
    if (!status) {
        for (size_t i = 0; (rate->swing > 0 || (*made)->swing > 0) && i + 1 < count; i++)
            join(*made, 0, i, value_at_time(rate, t[i]), value_at_time(rate, t[i + 1]));
        /* It is the rate that has the pulses. */
        for (size_t i = 0; i < count; i++)
            (*made)->strides[0][2 * i] = stride_at(axis, rate->strides[0], t[i]);
        for (size_t i = 0; i + 1 < count; i++)
            (*made)->strides[0][2 * i + 1] = rate->strides[0][i / 2 * 2 + 1];
    }
    kdki_array_destroy(t);
    return status;
}
