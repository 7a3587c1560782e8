#include "spline.h"

#include "core/base/memory.h"

#include <math.h>

/* ---- An axis ---- */

/* The recurrence of Cox and de Boor, on polynomials in the fraction of the cell. The end knots repeat. */
static void make_basis(kdk_cell *cell, const double *x, size_t count, size_t index)
{
    const double width = x[index + 1] - x[index];
    double knots[6], splines[4][4] = {{1}};
    for (size_t i = 0; i < 6; i++) knots[i] = x[smaller(larger(index + i, 2) - 2, count - 1)] - x[index];
    for (int degree = 1; degree <= 3; degree++) {
        for (int j = degree; j--;) {
            const double left = knots[3 + j - degree], right = knots[3 + j];
            for (int power = 4; power--;) {
                const double own = splines[j][power] / (right - left),
                             raised = power ? splines[j][power - 1] * width / (right - left) : 0;
                splines[j + 1][power] += raised - left * own;
                splines[j][power] = right * own - raised;
            }
        }
    }
    for (int power = 0; power < 4; power++)
        for (int j = 0; j < 4; j++) cell->basis[power][j] = splines[j][power];
}

static size_t bucket_count(const kdk_axis *axis)
{
    return (size_t)(kdk_bucket(axis, axis->high) - kdk_bucket(axis, axis->low)) + 1;
}

static bool shares_a_bucket(const kdk_axis *axis, const double *x)
{
    for (size_t i = 2; i + 1 < axis->points; i++)
        if (kdk_bucket(axis, x[i]) == kdk_bucket(axis, x[i - 1])) return true;
    return false;
}

/* Buckets are halved until each has one coordinate at most, or they are too many. */
static bool make_guide(kdk_axis *axis, const double *x)
{
    size_t finest = 0;
    for (size_t i = 1; i + 1 < axis->points; i++)
        if (x[i + 1] - x[i] < x[finest + 1] - x[finest]) finest = i;
    axis->pivot = x[finest];
    axis->offset = 16 * (x[finest + 1] - x[finest]);
    axis->shift = 52;
    while (axis->shift && bucket_count(axis) < 16 * axis->points + 1024 && shares_a_bucket(axis, x))
        axis->shift--;

    const int64_t first = kdk_bucket(axis, axis->low);
    const size_t count = bucket_count(axis);
    uint32_t *guide = kdki_array_create(count, sizeof *guide), cell = 0;
    if (!guide) return false;
    for (size_t i = 0; i < count; i++) {
        while (cell + 2 < axis->points && kdk_bucket(axis, x[cell + 1]) < first + (int64_t)i) cell++;
        guide[i] = cell;
    }
    axis->guide = guide - first;
    return true;
}

/* Even to the rounding of numbers that were computed, and written with all their digits. */
static bool is_even(const double *x, size_t count)
{
    const double width = (x[count - 1] - x[0]) / (double)(count - 1);
    for (size_t i = 0; i < count; i++)
        if (fabs(x[i] - (x[0] + (double)i * width)) > 1e-12 * width) return false;
    return true;
}

bool kdki_make_axis(kdk_axis *axis, const double *x, size_t count)
{
    kdk_cell *cells = kdki_array_create(count - 1, sizeof *cells);
    if (!cells) return false;
    *axis = (kdk_axis){.points = count, .low = x[0], .high = x[count - 1], .cells = cells};
    if (is_even(x, count)) axis->per_width = (double)(count - 1) / (axis->high - axis->low);
    for (size_t i = 0; i + 1 < count; i++) {
        cells[i].start = x[i];
        cells[i].end = i + 2 < count ? x[i + 1] : INFINITY;
        cells[i].per_width = 1 / (x[i + 1] - x[i]);
        make_basis(&cells[i], x, count, i);
    }
    return make_guide(axis, x);
}

void kdki_free_axis(kdk_axis *axis)
{
    if (axis->guide) kdki_array_destroy((void *)(axis->guide + kdk_bucket(axis, axis->low)));
    kdki_array_destroy((void *)axis->cells);
}

/* ---- Coefficients ---- */

/* The equation for the second derivative at one inner point, after elimination; and the cell that follows. */
typedef struct {
    double lower, per_diagonal, upper, width, per_width;
} equation;

static void eliminate(equation *rows, const double *x, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++)
        rows[i] = (equation){0, 0, 0, x[i + 1] - x[i], 1 / (x[i + 1] - x[i])};
    for (size_t i = 1; i + 1 < count; i++) {
        const double before = rows[i - 1].width, after = rows[i].width;
        double lower = before, diagonal = 2 * (before + after), upper = after;
        if (count == 3) {
            diagonal += before + after;
            lower = upper = 0;
        } else if (i == 1) {
            diagonal += before + before * before / after;
            upper -= before * before / after;
            lower = 0;
        } else if (i == count - 2) {
            diagonal += after + after * after / before;
            lower -= after * after / before;
            upper = 0;
        }
        rows[i].lower = lower;
        rows[i].per_diagonal = 1 / (diagonal - lower * rows[i - 1].upper);
        rows[i].upper = upper * rows[i].per_diagonal;
    }
}

/* Both arrays have `count` rows of n. `bends` starts as zeros. */
static void find_bends(double *bends, const double *f, const equation *rows, size_t count, size_t n)
{
    if (count == 2) return;
    for (size_t i = 1; i + 1 < count; i++)
        for (size_t k = i * n; k < (i + 1) * n; k++) {
            const double turn =
                (f[k + n] - f[k]) * rows[i].per_width - (f[k] - f[k - n]) * rows[i - 1].per_width;
            bends[k] = (6 * turn - rows[i].lower * bends[k - n]) * rows[i].per_diagonal;
        }
    for (size_t i = count - 2; --i;)
        for (size_t k = i * n; k < (i + 1) * n; k++) bends[k] -= rows[i].upper * bends[k + n];
    const double at_start = count > 3 ? rows[0].width * rows[1].per_width : 0,
                 at_end = count > 3 ? rows[count - 2].width * rows[count - 3].per_width : 0;
    for (size_t k = 0, end = (count - 1) * n; k < n; k++, end++) {
        bends[k] = bends[k + n] + (bends[k + n] - bends[k + 2 * n]) * at_start;
        bends[end] = bends[end - n] + (bends[end - n] - bends[end - 2 * n]) * at_end;
    }
}

/* A B-spline's coefficient follows from the value, slope and bend at its middle knot. It takes the bend's
 * place.
 */
static void fit_lines(double *out, const double *f, const equation *rows, size_t count, size_t n)
{
    const size_t last = (count - 1) * n;
    const equation end = rows[count - 2];
    double *bends = out + n;
    find_bends(bends, f, rows, count, n);
    for (size_t k = last; k < last + n; k++) {
        const double slope =
            (f[k] - f[k - n]) * end.per_width + end.width / 6 * (2 * bends[k] + bends[k - n]);
        bends[k + n] = f[k] - end.width / 3 * slope;
    }
    for (size_t i = 0; i + 1 < count; i++) {
        const double before = i ? rows[i - 1].width : 0, after = rows[i].width, sixth = after / 6,
                     lean = (after - before) / 3;
        for (size_t k = i * n; k < (i + 1) * n; k++) {
            const double slope =
                (f[k + n] - f[k]) * rows[i].per_width - sixth * (2 * bends[k] + bends[k + n]);
            bends[k] = f[k] + (lean * slope - before * sixth * bends[k]);
        }
    }
    for (size_t k = 0; k < n; k++) {
        out[k] = f[k];
        bends[last + k] = bends[last + n + k];
        bends[last + n + k] = f[last + k];
    }
}

bool kdki_fit_spline(double *coefficients, const double *values, const double *x, size_t outer, size_t count,
                     size_t inner)
{
    equation *rows = kdki_array_create(count, sizeof *rows);
    if (!rows) return false;
    eliminate(rows, x, count);
    for (size_t i = 0; i < outer; i++)
        fit_lines(coefficients + i * (count + 2) * inner, values + i * count * inner, rows, count, inner);
    kdki_array_destroy(rows);
    return true;
}
