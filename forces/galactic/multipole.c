/* Φ = Σ term(r, n)·Y(n), with n = l(l + 1) + m. The harmonics are real and normalised as Schmidt's, without
 * the sign of Condon and Shortley: 1; y/r, z/r, x/r; … The cosines have m > 0, and the sines m < 0. */
#include "galactic.h"

KDK_LAW("multipole", KDK_SPATIAL | KDK_SMOOTH, "A potential from its multipoles",
        "Phi = scale times the sum of term(r, n) Y(n), n = l(l + 1) + m; no mass is beyond the last radius, "
        "and within inner it is not resolved");
KDK_PARAMETERS((scale, "1", 1, KDK_ANY, "a factor on the potential"),
               (inner, "L", 0, KDK_NOT_NEGATIVE, "a body within this radius counts as outside the table"));
KDK_TABLE_DIMENSIONS("r: L; n: 1; term: L^2/T^2");
KDK_TABLES((file, "r, #n: term", "the terms against the radius, as `kickdrift expand` writes them"));

static const double roots[] = {0.0,
                               1.0,
                               1.4142135623730951,
                               1.7320508075688772,
                               2.0,
                               2.23606797749979,
                               2.449489742783178,
                               2.6457513110645907,
                               2.8284271247461903,
                               3.0,
                               3.1622776601683795,
                               3.3166247903554,
                               3.4641016151377544,
                               3.605551275463989,
                               3.7416573867739413,
                               3.872983346207417,
                               4.0,
                               4.123105625617661,
                               4.242640687119285,
                               4.358898943540674,
                               4.47213595499958,
                               4.58257569495584,
                               4.69041575982343,
                               4.795831523312719,
                               4.898979485566356,
                               5.0,
                               5.0990195135927845,
                               5.196152422706632,
                               5.291502622129181,
                               5.385164807134504,
                               5.477225575051661,
                               5.5677643628300215};

/* Beyond the table there is vacuum. Within its first radius the density is even, and the rest is harmonic.
 * Gives the bodies beyond a table whose monopole does not end as 1/r: they feel the mass that its slope
 * shows. */
KDK_INLINE kdk_mask continue_terms(int count, kdk_real r, kdk_real edge, kdk_real *terms, kdk_real *slopes)
{
    const kdk_mask beyond = r > edge, within = r < edge;
    const kdk_real ratio = kdk_select(beyond, edge / r, r / edge), per_radius = 1 / r;
    const kdk_real core = terms[0] + 0.5 * slopes[0] * (r * ratio - edge), core_slope = slopes[0] * ratio;
    const kdk_real rise = edge * slopes[0], far = terms[0] + rise * (1 - ratio);
    const kdk_mask cut_short = beyond & (10 * kdk_abs(terms[0] + rise) > kdk_abs(terms[0]));
    kdk_real factor = kdk_select(beyond, ratio, 1);
    for (int l = 0; l * l < count; l++, factor *= ratio) {
        for (int n = l * l; n < (l + 1) * (l + 1) && n < count; n++) {
            terms[n] = kdk_select(beyond | within, terms[n] * factor, terms[n]);
            slopes[n] =
                kdk_select(beyond | within, terms[n] * kdk_select(beyond, -l - 1, l) * per_radius, slopes[n]);
        }
    }
    terms[0] = kdk_select(within, core, kdk_select(cut_short, far, terms[0]));
    slopes[0] = kdk_select(within, core_slope, kdk_select(cut_short, core_slope * ratio, slopes[0]));
    return cut_short;
}

/* What multiplies the cosine or the sine of one m: in Φ, in dΦ/dr, and in the derivative by u[2]. */
typedef struct {
    kdk_real value, radial, polar;
} sums;

KDK_INLINE void add_term(sums *sums, kdk_real term, kdk_real slope, kdk_real legendre, kdk_real derivative)
{
    sums->value += term * legendre;
    sums->radial += slope * legendre;
    sums->polar += term * derivative;
}

/* With u = x/r, a harmonic is a polynomial in u[2] times a part of (u[0] + i·u[1])^m, so no pole is special.
 */
static kdk_real multipole_potential(kdk_law_table table, const kdk_real *x, kdk_real *gradient)
{
    const int count = (int)table.lookup->value_count;
    const kdk_axis *radii = &table.lookup->axes[0];
    const kdk_real r = kdk_sqrt(radius2(x)), per_radius = 1 / r, zero = kdk_splat(0);
    const kdk_real edge = kdk_min(kdk_max(r, radii->low), radii->high);
    kdk_real terms[KDK_MAX_TABLE_VALUES], slopes[KDK_MAX_TABLE_VALUES], u[3], by_u[3] = {0};
    kdk_spline(kdk_continued(table), &edge, terms, slopes);
    if (kdk_any(edge != r)) *table.outside |= continue_terms(count, r, edge, terms, slopes);
    kdk_scale(u, per_radius, x);

    kdk_real potential = zero, radial = zero, cosine = kdk_splat(1), sine = zero, last_cosine = zero,
             last_sine = zero;
    double start = 1;
    for (int m = 0; m * m < count; m++) {
        if (m > 1) start *= roots[2 * m - 1] / roots[2 * m];
        kdk_real here = KDK_REAL(start), before = zero, derivative = zero, derivative_before = zero;
        sums even = {0}, odd = {0};
        for (int l = m, n = m * (m + 1); n - m < count; l++, n += 2 * l) {
            if (n + m < count) add_term(&even, terms[n + m], slopes[n + m], here, derivative);
            if (m) add_term(&odd, terms[n - m], slopes[n - m], here, derivative);
            const double per_norm = 1 / (roots[l + 1 - m] * roots[l + 1 + m]);
            const kdk_scalar rising = KDK_C((2 * l + 1) * per_norm),
                             falling = KDK_C(roots[l - m] * roots[l + m] * per_norm);
            const kdk_real next = rising * u[2] * here - falling * before;
            const kdk_real next_derivative =
                rising * (here + u[2] * derivative) - falling * derivative_before;
            before = here, here = next;
            derivative_before = derivative, derivative = next_derivative;
        }
        potential += even.value * cosine + odd.value * sine;
        radial += even.radial * cosine + odd.radial * sine;
        by_u[0] += KDK_C(m) * (even.value * last_cosine + odd.value * last_sine);
        by_u[1] += KDK_C(m) * (odd.value * last_cosine - even.value * last_sine);
        by_u[2] += even.polar * cosine + odd.polar * sine;
        last_cosine = cosine, last_sine = sine;
        cosine = last_cosine * u[0] - last_sine * u[1];
        sine = last_cosine * u[1] + last_sine * u[0];
    }
    const kdk_real along = radial - kdk_dot(by_u, u) * per_radius;
    for (int axis = 0; axis < 3; axis++) gradient[axis] = along * u[axis] + by_u[axis] * per_radius;
    return potential;
}

KDK_ACCELERATION(a, x, v, t, p)
{
    *KDK_TABLE(p, file).outside |= kdk_dot(x, x) < p.inner * p.inner;
    multipole_potential(KDK_TABLE(p, file), x, a);
    kdk_scale(a, -p.scale, a);
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real gradient[3];
    return p.scale * multipole_potential(KDK_TABLE(p, file), x, gradient);
}
