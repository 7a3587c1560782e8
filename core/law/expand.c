/* The multipole expansion of point masses: Binney & Tremaine 2008, Galactic Dynamics, section 2.4. It is
 * exact on each sphere of the table, up to its degree. The harmonics are those of `multipole`. */
#include "core/base/memory.h"
#include "simd/float_mode.h"

#define KDK_WIDTH 8
#include "simd/functions.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DEGREE = 15, FEW_BODIES = 32 };

/* The factors of the recurrence in l, at l(l + 1) + m. For l = m, `rising` is the starting value. */
typedef struct {
    int degree;
    double rising[KDK_MAX_TABLE_VALUES], falling[KDK_MAX_TABLE_VALUES];
} recurrence;

static void set_up(recurrence *made, int degree)
{
    made->degree = degree;
    double start = 1;
    for (int m = 0; m <= degree; m++) {
        if (m > 1) start *= sqrt((2 * m - 1.0) / (2 * m));
        made->rising[m * (m + 2)] = start;
        for (int l = m + 1; l <= degree; l++) {
            made->rising[l * (l + 1) + m] = (2 * l - 1) / sqrt(l * l - m * m);
            made->falling[l * (l + 1) + m] = sqrt((double)((l - 1) * (l - 1) - m * m) / (l * l - m * m));
        }
    }
}

static void find_harmonics(const recurrence *by, const double *unit, double *harmonics)
{
    double cosine = 1, sine = 0;
    for (int m = 0; m <= by->degree; m++) {
        double before = 0, here = by->rising[m * (m + 2)];
        for (int l = m; l <= by->degree; l++) {
            const int middle = l * (l + 1);
            const double next =
                l == m ? here : by->rising[middle + m] * unit[2] * here - by->falling[middle + m] * before;
            before = l == m ? 0 : here;
            here = next;
            harmonics[middle - m] = here * sine;
            harmonics[middle + m] = here * cosine;
        }
        const double turned = cosine * unit[0] - sine * unit[1];
        sine = cosine * unit[1] + sine * unit[0];
        cosine = turned;
    }
}

/* sums += first · ratioˡ · terms */
static void add_terms(double *sums, const double *terms, int degree, double first, double ratio)
{
    for (int l = 0; l <= degree; l++, first *= ratio)
        for (int n = l * l; n < (l + 1) * (l + 1); n++) sums[n] += first * terms[n];
}

static double radius_of(const double *x)
{
    return sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
}

static size_t first_not_below(const double *radii, size_t count, double r)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (radii[middle] < r)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static kdk_status check_bodies(size_t count, const double *x, const double *gm)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(radius_of(x + 3 * i)) || (gm && !isfinite(gm[i])))
            return FAIL(KDK_ERROR_DATA, "the position or the mass of body %zu is not finite", i);
    return KDK_OK;
}

kdk_status kdk_expand(size_t count, const double *x, const double *gm, int degree, size_t radius_count,
                      const double *radii, double *terms)
{
    if ((count && (!x || !gm)) || !radii || !terms) return FAIL_NULL("the arrays");
    USE_DEFAULT_FLOAT_MODE;
    if (degree < 0 || degree > MAX_DEGREE)
        return FAIL(KDK_ERROR_ARGUMENT, "the degree is 0 to %d, not %d", MAX_DEGREE, degree);
    for (size_t i = 0; i < radius_count; i++)
        if (!(radii[i] > (i ? radii[i - 1] : 0)) || isinf(radii[i]))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the radii must be positive, finite and rising, but number %zu is %g", i, radii[i]);
    kdk_status status = check_bodies(count, x, gm);
    if (status || radius_count == 0) return status;

    /* On each sphere, the potential of the mass within it and of that beyond. */
    const size_t size = (size_t)(degree + 1) * (size_t)(degree + 1);
    double *within = kdki_array_create(radius_count, 2 * size * sizeof *within);
    if (!within) return FAIL_MEMORY();
    double *beyond = within + radius_count * size, harmonics[KDK_MAX_TABLE_VALUES];
    recurrence recurrence;
    set_up(&recurrence, degree);
    for (size_t body = 0; body < count; body++, x += 3) {
        const double r = radius_of(x), inverse = r > 0 ? 1 / r : 0;
        const size_t i = first_not_below(radii, radius_count, r);
        find_harmonics(&recurrence, (double[]){x[0] * inverse, x[1] * inverse, x[2] * inverse}, harmonics);
        if (i < radius_count)
            add_terms(within + i * size, harmonics, degree, -gm[body] / radii[i], r / radii[i]);
        if (i > 0)
            add_terms(beyond + (i - 1) * size, harmonics, degree, -gm[body] * inverse,
                      radii[i - 1] * inverse);
    }
    for (size_t i = 1, j = radius_count - 1; j > 0; i++, j--) {
        const double outward = radii[i - 1] / radii[i];
        add_terms(within + i * size, within + (i - 1) * size, degree, outward, outward);
        add_terms(beyond + (j - 1) * size, beyond + j * size, degree, 1, radii[j - 1] / radii[j]);
    }
    for (size_t n = 0; n < radius_count * size; n++) terms[n] += within[n] + beyond[n];
    kdki_array_destroy(within);
    return KDK_OK;
}

/* By chance alone, the mean direction of N bodies has a length of about 1/√N. */
int kdk_expand_is_off_center(size_t count, const double *x, const double *gm, double *center)
{
    if (!x || !gm || !center) return 0;
    USE_DEFAULT_FLOAT_MODE;
    double total = 0, squares = 0, direction[3] = {0}, moment[3] = {0};
    for (size_t body = 0; body < count; body++, x += 3) {
        const double r = radius_of(x), mass = fabs(gm[body]);
        total += mass;
        squares += r > 0 ? mass * mass : 0;
        for (int axis = 0; r > 0 && axis < 3; axis++) {
            direction[axis] += mass * x[axis] / r;
            moment[axis] += mass * x[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) center[axis] = moment[axis] / total;
    return radius_of(direction) > 0.2 * total + 2 * sqrt(squares);
}

kdk_status kdk_expand_radii(size_t count, const double *x, size_t radius_count, double *radii)
{
    if ((count && !x) || !radii) return FAIL_NULL("x and radii");
    USE_DEFAULT_FLOAT_MODE;
    if (radius_count < 4)
        return FAIL(KDK_ERROR_ARGUMENT, "an expansion needs 4 radii or more, not %zu", radius_count);
    TRY(check_bodies(count, x, NULL));
    double nearest[FEW_BODIES + 1], farthest = 0;
    size_t kept = 0;
    for (size_t body = 0; body < count; body++) {
        const double r = radius_of(x + 3 * body);
        if (r == 0) continue;
        size_t i = kept;
        for (; i && nearest[i - 1] > r; i--) nearest[i] = nearest[i - 1];
        nearest[i] = r;
        kept = smaller(kept + 1, FEW_BODIES);
        farthest = fmax(farthest, r);
    }
    if (kept == 0) return FAIL(KDK_ERROR_DATA, "there is no body away from the origin to expand");
    const double last = 2 * farthest, first = fmin(nearest[kept - 1], farthest / 4);
    for (size_t i = 0; i < radius_count; i++)
        radii[i] = first * kdk_sleef_pow(last / first, (double)i / (double)(radius_count - 1));
    return KDK_OK;
}
