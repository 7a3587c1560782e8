/* Kepler's equation in the universal variable s, with ds = dt / r (Danby 1992, Fundamentals of Celestial
 * Mechanics, 6.9): r₀s + ηG₂ + ζG₃ = h. Halley's method solves it within a bracket. Each pass takes several
 * vectors, whose long chains of operations then overlap, and a lane that is done keeps its values. */
#include "kepler_drift.h"

#include <math.h>

#ifdef KDK_RECORDS
enum { VECTORS = 1 };
#else
enum { VECTORS = 8 };
#endif
enum { MOST_ROUNDS = 200, MOST_QUARTERINGS = 64 };
/* The error after a correction of this size is its cube. */
#define CLOSE_ENOUGH KDK_BY_WIDTH(0x1p-9F, 0x1p-19)

/* Time runs forward: for a step back, η has the other sign. */
typedef struct {
    kdk_real h, sign, gm, r0, per_r0, eta, zeta, beta;
    kdk_real s, low, high, last_move;
    kdk_real g1, g2, g3;
    kdk_mask is_open;
} orbit;

KDK_INLINE void set_up(orbit *o, int dimension, void *const *state, size_t i, kdk_real gm, kdk_real dt)
{
    void *const *v = state + dimension;
    o->sign = kdk_select(dt < 0, kdk_splat(-1), kdk_splat(1));
    o->h = kdk_abs(dt);
    o->gm = gm;
    o->r0 = kdk_sqrt(dot_rows(state, state, dimension, i));
    o->per_r0 = 1 / o->r0;
    o->eta = o->sign * dot_rows(state, v, dimension, i);
    o->beta = 2 * gm * o->per_r0 - dot_rows(v, v, dimension, i);
    o->zeta = gm - o->beta * o->r0;
    const kdk_real u = o->h * o->per_r0, first = o->eta * o->per_r0 * u;
    const kdk_real series = 1 + 0.5 * first * (first - 1) - KDK_C(1.0 / 6) * (o->zeta * o->per_r0) * (u * u);
    o->s = kdk_select((series > 0.5) & (series < 2), u * series, u);
    o->low = kdk_splat(0);
    o->high = o->last_move = kdk_splat(INFINITY);
    o->g1 = o->g2 = o->g3 = kdk_splat(NAN);
    o->is_open = o->s < INFINITY;
}

/* Stumpff's c₂ and c₃, by their series for a small argument, which is then doubled back as an angle is. */
KDK_INLINE void stumpff(kdk_real z, kdk_real *c2, kdk_real *c3)
{
    static const kdk_scalar inverse_factorials[] = {KDK_C(1.0 / 2),           KDK_C(1.0 / 6),
                                                    KDK_C(1.0 / 24),          KDK_C(1.0 / 120),
                                                    KDK_C(1.0 / 720),         KDK_C(1.0 / 5040),
                                                    KDK_C(1.0 / 40320),       KDK_C(1.0 / 362880),
                                                    KDK_C(1.0 / 3628800),     KDK_C(1.0 / 39916800),
                                                    KDK_C(1.0 / 479001600),   KDK_C(1.0 / 6227020800),
                                                    KDK_C(1.0 / 87178291200), KDK_C(1.0 / 1307674368000)};
    enum { LAST = KDK_BY_WIDTH(6, 12) };
    kdk_real quarterings = kdk_splat(0);
    REPEAT_WHILE(MOST_QUARTERINGS, kdk_abs(z) > 0.25)
    {
        const kdk_mask is_large = kdk_abs(z) > 0.25;
        z = kdk_select(is_large, 0.25 * z, z);
        quarterings += kdk_select(is_large, kdk_splat(1), kdk_splat(0));
    }
    *c2 = kdk_splat(inverse_factorials[LAST]);
    *c3 = kdk_splat(inverse_factorials[LAST + 1]);
#pragma GCC unroll 6
    for (int k = LAST - 2; k >= 0; k -= 2) {
        *c2 = kdk_fma(-z, *c2, kdk_splat(inverse_factorials[k]));
        *c3 = kdk_fma(-z, *c3, kdk_splat(inverse_factorials[k + 1]));
    }
    REPEAT_WHILE(MOST_QUARTERINGS, quarterings > 0)
    {
        const kdk_mask is_due = quarterings > 0;
        quarterings -= 1;
        const kdk_real c0 = 1 - z * *c2, c1 = 1 - z * *c3;
        *c3 = kdk_select(is_due, 0.25 * (*c2 + c0 * *c3), *c3);
        *c2 = kdk_select(is_due, 0.5 * c1 * c1, *c2);
        z *= 4;
    }
}

KDK_INLINE void improve(orbit *o)
{
    const kdk_real s = o->s, s2 = s * s;
    kdk_real c2, c3;
    stumpff(kdk_select(o->is_open, o->beta * s2, kdk_splat(0)), &c2, &c3);
    const kdk_real g2 = s2 * c2, g3 = (s2 * s) * c3, g1 = s - o->beta * g3, g0 = 1 - o->beta * g2;
    const kdk_real miss = kdk_fma(o->r0, s, -o->h) + (o->eta * g2 + o->zeta * g3);
    const kdk_real r = o->r0 + (o->eta * g1 + o->zeta * g2), bend = o->eta * g0 + o->zeta * g1;
    const kdk_real move = miss * r / (0.5 * miss * bend - r * r), size = kdk_abs(move), half = 0.5 * move;
    /* Near a pericentre, a short move changes r by much of itself. */
    const kdk_mask settles = (size <= CLOSE_ENOUGH * s) & (size * kdk_abs(bend) <= CLOSE_ENOUGH * r) &
                             (kdk_abs(miss) <= 2 * size * r) &
                             (move * move * kdk_abs(o->beta) <= CLOSE_ENOUGH * CLOSE_ENOUGH);
    const kdk_mask is_done = o->is_open & (settles | (o->high - o->low <= 4 * LANE_EPSILON * s));
    o->g1 = kdk_select(is_done, g1 + move * (g0 - half * o->beta * g1), o->g1);
    o->g2 = kdk_select(is_done, g2 + move * (g1 + half * g0), o->g2);
    o->g3 = kdk_select(is_done, g3 + move * (g2 + half * g1), o->g3);
    o->is_open &= ~is_done;
    if (!kdk_any(o->is_open)) return;

    /* An overflow means that s is too large. */
    o->low = kdk_select(miss < 0, s, o->low);
    o->high = kdk_select(miss < 0, o->high, s);
    const kdk_mask is_good = (s + move > o->low) & (s + move < o->high) & (2 * size <= o->last_move);
    o->s = kdk_select(is_good, s + move, kdk_min(0.5 * (o->low + o->high), 2 * s));
    o->last_move = kdk_abs(o->s - s);
}

/* Gauss's f and g, less what they would be at rest, so that a short step keeps the state's digits. */
KDK_INLINE void move_on(const orbit *o, int dimension, void *const *state, size_t i)
{
    const kdk_real pull = o->gm / (o->r0 + (o->eta * o->g1 + o->zeta * o->g2));
    const kdk_real f = -o->gm * o->g2 * o->per_r0, g = o->sign * (o->h - o->gm * o->g3);
    const kdk_real f_dot = -o->sign * pull * o->g1 * o->per_r0, g_dot = -pull * o->g2;
    FOR_THREE(axis) {
        if (axis >= dimension) break;
        const kdk_real x = kdk_load(state[axis], i), v = kdk_load(state[dimension + axis], i);
        kdk_store(state[axis], i, x + kdk_fma(f, x, g * v));
        kdk_store(state[dimension + axis], i, v + kdk_fma(f_dot, x, g_dot * v));
    }
}

/* Stumpff's c₄ or c₅, of which `lower` is the one two before. The recurrence loses digits for a small z. */
KDK_INLINE kdk_real higher_stumpff(int order, kdk_real z, kdk_real lower)
{
    const kdk_scalar first = KDK_C(order == 4 ? 1.0 / 2 : 1.0 / 6);
    kdk_real series = kdk_splat(1);
    for (int n = order + 18; n > order; n -= 2) series = 1 - z * KDK_C(1.0 / (n * (n - 1))) * series;
    return kdk_select(kdk_abs(z) < 2, series * (first / KDK_C(order * (order - 1))), (first - lower) / z);
}

/* Differentiates Kepler's equation and then f and g (Mikkola & Innanen 1999, Celest. Mech. 74, 59). */
static void vary_orbit(const orbit *o, int dimension, void *const *state, size_t i, orbit_tangents tangents)
{
    const kdk_real g1 = o->g1, g2 = o->g2, g3 = o->g3, g0 = 1 - o->beta * g2, s = g1 + o->beta * g3,
                   s2 = s * s;
    const kdk_real g4 = s2 * s2 * higher_stumpff(4, o->beta * s2, g2 / s2),
                   g5 = s2 * s2 * s * higher_stumpff(5, o->beta * s2, g3 / (s2 * s));
    const kdk_real g1_by_beta = 0.5 * (g3 - s * g2), g2_by_beta = g4 - 0.5 * s * g3,
                   g3_by_beta = 0.5 * (3 * g5 - s * g4);
    const kdk_real per_r = 1 / (o->r0 + (o->eta * g1 + o->zeta * g2)), per_r0 = o->per_r0, gm = o->gm;
    const kdk_real f = -gm * g2 * per_r0, g = o->sign * (o->h - gm * g3);
    const kdk_real f_dot = -o->sign * gm * g1 * per_r * per_r0, g_dot = -gm * g2 * per_r;
    void *const *x = state, *const *v = state + dimension;
    for (int c = 0; c < tangents.set->count; c++) {
        void *const *dx = tangents.set->at[c] + tangents.first, *const *dv = dx + tangents.axes;
        const kdk_scalar d_gm = c == tangents.by_gm ? 1 : 0;
        const kdk_real d_r0 = dot_rows(x, dx, dimension, i) * per_r0;
        const kdk_real d_eta = o->sign * (dot_rows(dx, v, dimension, i) + dot_rows(x, dv, dimension, i));
        const kdk_real d_beta = 2 * ((d_gm - gm * d_r0 * per_r0) * per_r0 - dot_rows(v, dv, dimension, i));
        const kdk_real d_zeta = d_gm - d_beta * o->r0 - o->beta * d_r0;
        const kdk_real d_s = -per_r * (d_r0 * s + d_eta * g2 + d_zeta * g3 +
                                       (o->eta * g2_by_beta + o->zeta * g3_by_beta) * d_beta);
        const kdk_real d_g1 = g0 * d_s + g1_by_beta * d_beta, d_g2 = g1 * d_s + g2_by_beta * d_beta,
                       d_g3 = g2 * d_s + g3_by_beta * d_beta;
        const kdk_real d_r = d_r0 + d_eta * g1 + o->eta * d_g1 + d_zeta * g2 + o->zeta * d_g2;
        const kdk_real d_f = -(d_gm * g2 + gm * d_g2 + f * d_r0) * per_r0,
                       d_g = -o->sign * (d_gm * g3 + gm * d_g3);
        const kdk_real d_f_dot =
            -o->sign * (d_gm * g1 + gm * d_g1) * per_r * per_r0 - f_dot * (d_r * per_r + d_r0 * per_r0);
        const kdk_real d_g_dot = -(d_gm * g2 + gm * d_g2 + g_dot * d_r) * per_r;
        for (int axis = 0; axis < dimension; axis++) {
            const kdk_real x0 = kdk_load(x[axis], i), v0 = kdk_load(v[axis], i);
            const kdk_real dx0 = kdk_load(dx[axis], i), dv0 = kdk_load(dv[axis], i);
            kdk_store(dx[axis], i, dx0 + (f * dx0 + g * dv0 + d_f * x0 + d_g * v0));
            kdk_store(dv[axis], i, dv0 + (f_dot * dx0 + g_dot * dv0 + d_f_dot * x0 + d_g_dot * v0));
        }
    }
}

KDK_INLINE void drift_all(size_t count, int dimension, void *const *rows, kdk_operand gm, kdk_operand dt,
                          kdk_scalar fraction, orbit_tangents tangents)
{
    void *state[6] = {0};
    for (int row = 0; row < 2 * dimension; row++) state[row] = rows[row];
    for (size_t first = 0; first < count; first += VECTORS * KDK_LANES) {
        const size_t left = (count - first + KDK_LANES - 1) / KDK_LANES,
                     used = left < VECTORS ? left : VECTORS;
        orbit orbits[VECTORS];
        for (size_t k = 0, i = first; k < used; k++, i += KDK_LANES) {
            set_up(&orbits[k], dimension, state, i, kdk_operand_lanes(gm, i, true),
                   fraction * kdk_operand_lanes(dt, i, true));
            if (count - i < KDK_LANES) orbits[k].is_open &= lanes_below(count, i);
        }
        kdk_mask any_open = ~(kdk_mask){0};
        REPEAT_WHILE(MOST_ROUNDS, any_open)
        {
            any_open = (kdk_mask){0};
            for (size_t k = 0; k < used; k++) {
                if (!kdk_any(orbits[k].is_open)) continue;
                improve(&orbits[k]);
                any_open |= orbits[k].is_open;
            }
        }
        for (size_t k = 0; tangents.set && k < used; k++)
            vary_orbit(&orbits[k], dimension, rows, first + k * KDK_LANES, tangents);
        for (size_t k = 0; k < used; k++) move_on(&orbits[k], dimension, state, first + k * KDK_LANES);
    }
}

void drift_with_tangents(size_t count, int dimension, void *const *state, kdk_operand gm, kdk_operand dt,
                         kdk_scalar fraction, orbit_tangents tangents)
{
    if (dimension == 3)
        drift_all(count, 3, state, gm, dt, fraction, tangents);
    else if (dimension == 1 || dimension == 2)
        drift_all(count, dimension, state, gm, dt, fraction, tangents);
}

void drift_on_orbits(size_t count, int dimension, void *const *state, kdk_operand gm, kdk_operand dt,
                     kdk_scalar fraction)
{
    drift_with_tangents(count, dimension, state, gm, dt, fraction, (orbit_tangents){NULL, -1, 0, 0});
}
