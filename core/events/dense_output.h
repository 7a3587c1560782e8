/* The path inside queued steps, to the method's accuracy. It is a polynomial as in interpolant.h:
 *
 * - up to order 2, a parabola in x and a line in v, which cost no evaluation and take no rounding of x into
 * v;
 * - above that, an embedded pair's. A fixed step is taken again with one, and bent to end where it did;
 * - with Taylor steps, their series, which is in θ itself;
 * - with Kepler drifts, the parabola and the line, added to the orbit from the start. */
#pragma once

#include "core/events/function.h"
#include "core/steppers/kepler_drift.h"
#include "core/steppers/methods.h"
#include "core/steppers/stages.h"

enum { MOST_VARIABLES = 3 * KDK_MAX_DIMENSION };

typedef struct {
    tile *tile;
    int axes, variables; /* x and v, and dx/dt if that is not v */
    int term_count;
    bool has_pair, has_series, has_orbits, has_pull;
    void *start[MOST_VARIABLES], *end[MOST_VARIABLES], *terms[MOST_VARIABLES * MOST_INTERPOLANT_TERMS];
    void *dt, *unit; /* the second of a series */
    double *from, *to;
    stage_set stages;
    void *pull[KDK_MAX_DIMENSION]; /* the acceleration at rest, for bounces under laws that read v */
    int orbit_axes, first_orbit;   /* those of a joined body's members, of which the star has none */
    void *orbit[MAX_VARIABLES];    /* the start, from the star */

    /* For one vector. */
    void *state[MOST_VARIABLES], *drifted[MAX_VARIABLES], *drift_time;
} dense_output;

/* The first axis of each Kepler orbit. */
#define FOR_ORBITS(first, path)                                                                              \
    for (int first = (path)->first_orbit; (path)->has_orbits && (first) < (path)->axes;                      \
         (first) += (path)->orbit_axes)

static void lay_out_dense_output(dense_output *self, tile *tile)
{
    const method *method = kdki_method_of(tile->system);
    self->tile = tile;
    self->axes = tile->system->dimension;
    self->variables = self->axes * (has_own_rate(tile->laws) ? 3 : 2);
    self->has_orbits = family_of(method) == WISDOM_HOLMAN;
    self->has_series = family_of(method) == TAYLOR;
    self->has_pair = method->info.order > 2 && !self->has_series && !tile->laws->sources.is_tree;
    self->term_count = self->has_series ? kdki_series_order(tile->system)
                       : self->has_pair ? INTERPOLANT_TERMS
                                        : 2;
    kdki_take_rows(tile, &self->unit, self->has_series);
    kdki_take_rows(tile, self->start, self->variables);
    kdki_take_rows(tile, self->end, self->variables);
    kdki_take_rows(tile, self->state, self->variables);
    kdki_take_rows(tile, self->terms, self->variables * self->term_count);
    kdki_take_rows(tile, &self->dt, 1);
    self->from = kdki_take_double_row(tile);
    self->to = kdki_take_double_row(tile);
    if (self->has_pair) lay_out_stages(&self->stages, tile, kdki_pair_for(tile->system));
    self->stages.compensated = false;
    self->stages.dt = self->dt;
    self->has_pull = !method->info.adaptive && kdki_has_walls(tile->system, WALL_REFLECT) &&
                     (tile->laws->has_fields || kdki_force_with(&tile->system->terms, KDK_READS_VELOCITY));
    if (self->has_pull) kdki_take_rows(tile, self->pull, self->axes);
    if (!self->has_orbits) return;
    self->orbit_axes = member_axes(tile->system);
    self->first_orbit = members_in(tile->system) ? self->orbit_axes : 0;
    kdki_take_step_rows(tile, self->orbit, 2 * self->axes);
    kdki_take_rows(tile, self->drifted, 2 * self->axes);
    kdki_take_rows(tile, &self->drift_time, 1);
}

KDK_INLINE step_end end_in(const dense_output *self, void *const *rows)
{
    return (step_end){rows, rows + self->axes, rows + self->variables - self->axes};
}

KDK_INLINE void *const *terms_of(const dense_output *self, int variable)
{
    return self->terms + variable * self->term_count;
}

/* Fills `drifted` with the change along the orbit. The star itself has none. */
static void follow_orbit(const dense_output *self, size_t i, kdk_real fraction)
{
    const int axes = self->orbit_axes;
    const kdk_operand gm = operand_from(kdki_star_gm(self->tile), i, sizeof(kdk_scalar));
    kdk_store(self->drift_time, 0, fraction * kdk_load(self->dt, i));
    FOR_ORBITS(first, self)
    {
        void *start[6], *drifted[6];
        rows_of_member(self->orbit, first, axes, self->axes, start);
        rows_of_member(self->drifted, first, axes, self->axes, drifted);
        const kdk_mask orbits = dot_rows(start, start, axes, i) > 0;
        for (int k = 0; k < 2 * axes; k++) kdk_store(drifted[k], 0, kdk_load(start[k], i));
        drift_on_orbits(KDK_LANES, axes, drifted, gm, (kdk_operand){self->drift_time, true}, 1);
        for (int k = 0; k < 2 * axes; k++)
            kdk_store(drifted[k], 0,
                      kdk_select(orbits, kdk_load(drifted[k], 0) - kdk_load(start[k], i), kdk_splat(0)));
    }
}

KDK_INLINE kdk_real change_of(const dense_output *self, int variable, size_t i)
{
    const kdk_real change = kdk_load(self->end[variable], i) - kdk_load(self->start[variable], i);
    return self->has_orbits ? change - kdk_load(self->drifted[variable], 0) : change;
}

/* The variable changes by θ·(change + (θ − 1)·curvature). */
KDK_INLINE void set_parabola(const dense_output *self, int variable, size_t i, kdk_mask where,
                             kdk_real change, kdk_real curvature)
{
    void *const *terms = terms_of(self, variable);
    const kdk_real second = self->has_series ? curvature : 0.5 * curvature;
    store_if(where, terms[0], i, change - second);
    store_if(where, terms[1], i, second);
    for (int k = 2; k < self->term_count; k++) store_if(where, terms[k], i, kdk_splat(0));
}

static void fit_parabolas(const dense_output *self)
{
    FOR_LANES(i, self->tile->count) {
        if (self->has_orbits) follow_orbit(self, i, kdk_splat(1));
        for (int k = 0; k < self->variables; k++) {
            const kdk_real curvature =
                k < self->axes
                    ? 0.5 * kdk_load(self->dt, i) * change_of(self, self->variables - self->axes + k, i)
                    : kdk_splat(0);
            set_parabola(self, k, i, ~(kdk_mask){0}, change_of(self, k, i), curvature);
        }
    }
}

/* With x = x₀ + θ·P(s), dx/dt changes by θ·2·((P(s) − P(−1)) / (s + 1) + P′(s)) / dt. */
KDK_INLINE void differentiate(const dense_output *self, int axis, size_t i, kdk_real per_half_step)
{
    void *const *p = terms_of(self, axis), *const *q = terms_of(self, self->variables - self->axes + axis);
    kdk_real quotient = kdk_splat(0);
    kdk_store(q[INTERPOLANT_TERMS - 1], i, quotient);
#pragma GCC unroll 8
    for (int k = INTERPOLANT_TERMS - 1; k > 0; k--) {
        const kdk_real term = kdk_load(p[k], i);
        quotient = term - quotient;
        kdk_store(q[k - 1], i, kdk_fma(term, kdk_splat(KDK_C(k)), quotient) * per_half_step);
    }
}

/* Adds 3θ² − 2θ³ of what the polynomial misses the end by. */
KDK_INLINE void bend(const dense_output *self, int variable, size_t i)
{
    void *const *terms = terms_of(self, variable);
    kdk_real miss = change_of(self, variable, i);
    for (int k = 0; k < INTERPOLANT_TERMS; k++) miss -= kdk_load(terms[k], i);
    kdk_store(terms[0], i, kdk_load(terms[0], i) + miss);
    kdk_store(terms[1], i, kdk_load(terms[1], i) + 0.5 * miss);
    kdk_store(terms[2], i, kdk_load(terms[2], i) - 0.5 * miss);
}

static void fit_pair(const dense_output *self, bool has_slopes)
{
    const stage_set *stages = &self->stages;
    tile *tile = self->tile;
    if (!has_slopes) {
        take_whole_step(stages, tile, self->start, self->from, self->state);
        set_stage_time(stages, tile, self->from, 1);
        find_slopes(stages, tile, stages->pair->stages - 1, self->state, self->state + self->axes);
    }
    find_interpolant(stages, tile, self->start, self->from, self->terms);
    FOR_LANES(i, tile->count) {
        const kdk_real per_half_step = 2 / kdk_load(self->dt, i);
        for (int axis = 0; axis < self->axes; axis++) {
            if (stages->slopes < self->variables) differentiate(self, axis, i, per_half_step);
            if (tile->laws->first_order)
                set_parabola(self, self->axes + axis, i, ~(kdk_mask){0}, kdk_splat(0), kdk_splat(0));
        }
        for (int k = 0; !has_slopes && k < self->variables; k++) bend(self, k, i);
    }
}

/* Takes each series from its unit of time to the step, and differentiates that of x. */
static void fit_series(const dense_output *self)
{
    const law_set *laws = self->tile->laws;
    FOR_LANES(i, self->tile->count) {
        const kdk_real dt = kdk_load(self->dt, i), way = dt / kdk_load(self->unit, i), zero = kdk_splat(0);
        for (int k = 0; k < (has_kinetic_rule(laws) ? 2 : 1) * self->axes; k++) {
            void *const *p = terms_of(self, k);
            kdk_real power = way;
            for (int n = 0; n < self->term_count; n++, power *= way)
                kdk_store(p[n], i, kdk_load(p[n], i) * power);
        }
        const kdk_real per_step = 1 / dt;
        for (int axis = 0; axis < self->axes; axis++) {
            void *const *p = terms_of(self, axis), *const *q =
                                                       terms_of(self, self->variables - self->axes + axis);
            for (int n = 1; n < self->term_count; n++)
                kdk_store(q[n - 1], i, kdk_load(p[n], i) * (KDK_C(n + 1) * per_step));
            kdk_store(q[self->term_count - 1], i, zero);
            if (laws->first_order) set_parabola(self, self->axes + axis, i, ~(kdk_mask){0}, zero, zero);
        }
    }
}

/* `has_slopes` if the stages hold those of the steps themselves. */
static void fit_dense_output(dense_output *self, bound_event *about_star, bool has_slopes)
{
    tile *tile = self->tile;
    FOR_ORBITS(first, self)
    {
        frame_rows orbit;
        for (int axis = 0; axis < 3; axis++) {
            const int row = axis < self->orbit_axes ? first + axis : first; /* a spare row is never used */
            orbit.x[axis] = self->orbit[row];
            orbit.v[axis] = self->orbit[self->axes + row];
        }
        about_star->member = first / self->orbit_axes;
        const step_end start = to_frame(tile, about_star, end_in(self, self->start),
                                        (kdk_operand){self->from, true}, all_lanes(tile), &orbit);
        for (int axis = 0; axis < self->orbit_axes; axis++) {
            copy_row(tile->count, orbit.x[axis], start.x[axis]);
            /* NOLINTNEXTLINE(*.CallAndMessage): there are at most three axes */
            copy_row(tile->count, orbit.v[axis], start.v[axis]);
        }
    }
    if (self->has_pair)
        fit_pair(self, has_slopes);
    else if (self->has_series)
        fit_series(self);
    else
        fit_parabolas(self);
    if (!self->has_pull) return;
    for (int axis = 0; axis < self->axes; axis++)
        tile->laws->kernels->fill(tile->count, self->state[axis], 0);
    set_stage_time(&self->stages, tile, self->from, 0);
    kdki_sum_forces(tile, self->start, self->state, self->pull);
}

/* The part of a step from here on in which an orbit can have no sharp turn. */
static kdk_real longest_piece(const dense_output *self, size_t i, kdk_real fraction)
{
    follow_orbit(self, i, fraction);
    const int axes = self->orbit_axes;
    const kdk_real gm = kdk_operand_lanes(kdki_star_gm(self->tile), i, true);
    kdk_real longest = kdk_splat(1);
    FOR_ORBITS(first, self)
    {
        void *start[6], *x[6] = {0};
        rows_of_member(self->orbit, first, axes, self->axes, start);
        rows_of_member(self->drifted, first, axes, self->axes, x);
        for (int k = 0; k < 2 * axes; k++) kdk_store(x[k], 0, kdk_load(x[k], 0) + kdk_load(start[k], i));
        const kdk_real r = kdk_sqrt(dot_rows(x, x, axes, 0));
        const kdk_real speed = kdk_sqrt(kdk_max(dot_rows(x + axes, x + axes, axes, 0), gm / r));
        const kdk_real own =
            kdk_select(r > 0, 0.5 * r / (speed * kdk_abs(kdk_load(self->dt, i))), kdk_splat(1));
        longest = first == self->first_orbit ? own : kdk_min(longest, own);
    }
    return longest;
}

/* The end has the run's own values, so that two steps agree on it. With orbits, follow them first. */
KDK_INLINE kdk_real variable_at(const dense_output *self, int variable, size_t i, kdk_real fraction)
{
    const kdk_real s = self->has_series ? fraction : 2 * fraction - 1;
    void *const *terms = terms_of(self, variable);
    kdk_real p = kdk_load(terms[self->term_count - 1], i), even = kdk_load(terms[0], i);
    if (self->has_pair)
#pragma GCC unroll 8
        for (int k = INTERPOLANT_TERMS - 2; k > 0; k--) p = kdk_fma(p, s, kdk_load(terms[k], i));
    if (self->has_series) { /* its odd and even terms side by side, since one chain of sums is slow */
        const kdk_real square = s * s;
        even = kdk_load(terms[self->term_count - 2], i);
        for (void *const *term = terms + self->term_count - 2; term > terms; term -= 2) {
            p = kdk_fma(p, square, kdk_load(term[-1], i));
            even = kdk_fma(even, square, kdk_load(term[-2], i));
        }
    }
    kdk_real change = fraction * kdk_fma(p, s, even);
    if (self->has_orbits) change += kdk_load(self->drifted[variable], 0);
    return kdk_select(fraction == 1, kdk_load(self->end[variable], i),
                      kdk_load(self->start[variable], i) + change);
}

/* Fills some variables of `state`. */
KDK_INLINE void read_dense_output(const dense_output *self, size_t i, kdk_real fraction, int first, int end)
{
    if (self->has_orbits) follow_orbit(self, i, fraction);
    for (int variable = first; variable < end; variable++)
        kdk_store(self->state[variable], 0, variable_at(self, variable, i, fraction));
}

/* Of the polynomial, for each whole step. */
KDK_INLINE kdk_real slope_at(const dense_output *self, int variable, size_t i, kdk_real fraction)
{
    void *const *terms = terms_of(self, variable);
    const kdk_real way = self->has_series ? fraction : 2 * fraction, s = self->has_series ? way : way - 1;
    kdk_real p = kdk_splat(0), derivative = p;
    for (int k = self->term_count - 1; k >= 0; k--) {
        derivative = kdk_fma(derivative, s, p);
        p = kdk_fma(p, s, kdk_load(terms[k], i));
    }
    return kdk_fma(way, derivative, p);
}

/* Whatever the rounding, a time inside a step is after its start and not after its end. */
KDK_INLINE kdk_wide time_at(const dense_output *self, size_t i, kdk_real fraction)
{
    const kdk_wide from = load_wide(self->from, i), to = load_wide(self->to, i);
    const kdk_real dt = kdk_load(self->dt, i), digit = kdk_abs(kdk_narrow(from * 0x1p-52));
    const kdk_real elapsed = kdk_select(fraction > 0, kdk_max(fraction * kdk_abs(dt), digit), kdk_splat(0));
    const kdk_wide time = from + widen(with_sign_of(elapsed, dt));
    return select_wide((fraction == 1) | (with_sign_of(kdk_narrow(to - time), dt) < 0), to, time);
}
