#include "kernels.h"

#include "core/state/system.h"
#include "core/tile/interpolant_lanes.h"
#include "core/tile/member_encounters.h"

KDK_INLINE void accumulate_loop(size_t count, void *sum, void *low, const void *rate, kdk_operand coefficient,
                                uint32_t times, bool may_vary)
{
    kdk_real shared = kdk_operand_lanes(coefficient, 0, false);
#pragma GCC unroll 2
    FOR_LANES(i, count) {
        kdk_real increment =
            kdk_load(rate, i) * (may_vary ? kdk_operand_lanes(coefficient, i, true) : shared);
        kdk_real total = kdk_load(sum, i);
        if (low) {
            kdk_real rest = kdk_load(low, i);
            add_compensated(&total, &rest, increment);
            if (times > 1) add_compensated(&total, &rest, increment);
            kdk_store(low, i, rest);
        } else {
            total = kdk_add_times(total, increment, times);
        }
        kdk_store(sum, i, total);
    }
}

static void accumulate(size_t count, void *sum, void *low, const void *rate, kdk_operand coefficient,
                       uint32_t times)
{
    if (coefficient.per_body)
        accumulate_loop(count, sum, low, rate, coefficient, times, true);
    else if (low && times == 1)
        accumulate_loop(count, sum, low, rate, coefficient, 1, false);
    else if (low)
        accumulate_loop(count, sum, low, rate, coefficient, 2, false);
    else if (times == 1)
        accumulate_loop(count, sum, NULL, rate, coefficient, 1, false);
    else
        accumulate_loop(count, sum, NULL, rate, coefficient, 2, false);
}

KDK_INLINE void kick_and_drift_loop(size_t count, void *x, void *v, const void *a, kdk_operand kick,
                                    uint32_t kicks, kdk_operand drift)
{
    const kdk_real kick_by = kdk_operand_lanes(kick, 0, false), drift_by = kdk_operand_lanes(drift, 0, false);
#pragma GCC unroll 4
    FOR_LANES(i, count) {
        const kdk_real velocity = kdk_add_times(kdk_load(v, i), kdk_load(a, i) * kick_by, kicks);
        kdk_store(v, i, velocity);
        kdk_store(x, i, kdk_load(x, i) + velocity * drift_by);
    }
}

static void kick_and_drift(size_t count, void *x, void *v, const void *a, kdk_operand kick, uint32_t kicks,
                           kdk_operand drift)
{
    if (kicks == 1)
        kick_and_drift_loop(count, x, v, a, kick, 1, drift);
    else
        kick_and_drift_loop(count, x, v, a, kick, 2, drift);
}

/* A term of at least KDK_TINY keeps the sum from fading into subnormals, and takes the place of a NaN. */
KDK_INLINE void add_recent(void *recent, void *peak, size_t i, kdk_real before, kdk_real term)
{
    const kdk_real sum =
        kdk_fma(before, kdk_splat(1 - KDK_C(1) / ROUGHNESS_STEPS), kdk_max(kdk_splat(KDK_TINY), term));
    kdk_store(recent, i, sum);
    kdk_store(peak, i, kdk_max(kdk_load(peak, i), sum));
}

KDK_INLINE void add_roughness_in(size_t count, int dimension, void *const *given, void *const *given_a)
{
    void *rows[LAST_A + KDK_MAX_DIMENSION], *a[KDK_MAX_DIMENSION];
    memcpy(rows, given, (size_t)(LAST_A + dimension) * sizeof *rows);
    memcpy(a, given_a, (size_t)dimension * sizeof *a);
    FOR_LANES(i, count) {
        kdk_real size = kdk_splat(0), change = size;
#pragma GCC unroll 3
        for (int axis = 0; axis < dimension; axis++) {
            const kdk_real now = kdk_load(a[axis], i), step = kdk_abs(now - kdk_load(rows[LAST_A + axis], i));
            size = axis ? size + kdk_abs(now) : kdk_abs(now);
            change = axis ? change + step : step;
            kdk_store(rows[LAST_A + axis], i, now);
        }
        const kdk_real before = kdk_load(rows[RECENT_SIZE], i); /* 0 until there is a last a */
        add_recent(rows[RECENT_SIZE], rows[PEAK_SIZE], i, before, size + 4 * KDK_TINY);
        add_recent(rows[RECENT_CHANGE], rows[PEAK_CHANGE], i, kdk_load(rows[RECENT_CHANGE], i),
                   kdk_select(before > 0, change, kdk_splat(0)));
    }
}

static void add_roughness(size_t count, int dimension, void *const *rows, void *const *a)
{
    switch (dimension) {
    case 1: add_roughness_in(count, 1, rows, a); break;
    case 2: add_roughness_in(count, 2, rows, a); break;
    case 3: add_roughness_in(count, 3, rows, a); break;
    default: add_roughness_in(count, dimension, rows, a);
    }
}

static void forget_last_a(size_t count, void *const *rows, const void *jumped)
{
    FOR_LANES(i, count) store_if(kdk_load(jumped, i) != 0, rows[RECENT_SIZE], i, kdk_splat(0));
}

static void combine(size_t count, void *out, const void *base, const void *rate, kdk_operand coefficient)
{
    FOR_LANES(i, count) {
        kdk_real increment = kdk_load(rate, i) * kdk_operand_lanes(coefficient, i, true);
        kdk_store(out, i, base ? kdk_load(base, i) + increment : increment);
    }
}

KDK_INLINE kdk_real cross(const kdk_real *a, const kdk_real *b, int axis)
{
    return a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

/* Boris 1970: half an electric kick, a rotation about b, and the other half, written as one acceleration.
 * Under a kinetic rule b is weaker by the part of v that dx/dt is, 1/γ, and any rest of dx/dt is a push. */
static void add_magnetic(size_t count, int dimension, void *const *a, void *const *v, void *const *rate,
                         void *const *b, kdk_operand h)
{
    FOR_LANES(i, count) {
        kdk_real half = 0.5 * kdk_operand_lanes(h, i, true), field[3], turn[3], before[3], midway[3];
        FOR_THREE(axis) {
            /* Any other part of b would turn the body out of its line or plane, and so slow it. */
            field[axis] =
                dimension == 3 || (dimension == 2 && axis == 2) ? kdk_load(b[axis], i) : kdk_splat(0);
            before[axis] =
                axis < dimension ? kdk_load(v[axis], i) + kdk_load(a[axis], i) * half : kdk_splat(0);
        }
        if (rate) {
            kdk_real rest[3], along = kdk_splat(0), square = kdk_splat(KDK_TINY);
            FOR_THREE(axis) {
                rest[axis] = axis < dimension ? kdk_load(rate[axis], i) : kdk_splat(0);
                along += rest[axis] * before[axis];
                square += before[axis] * before[axis];
            }
            const kdk_real part = along / square;
            FOR_THREE(axis) rest[axis] -= part * before[axis];
            FOR_THREE(axis)
                if (axis < dimension) kdk_store(a[axis], i, kdk_load(a[axis], i) + cross(rest, field, axis));
            FOR_THREE(axis) field[axis] *= part;
        }
        FOR_THREE(axis) turn[axis] = field[axis] * half;
        FOR_THREE(axis) midway[axis] = before[axis] + cross(before, turn, axis);
        kdk_real shrink = 1 / (1 + (turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]));
        FOR_THREE(axis)
            if (axis < dimension)
                kdk_store(a[axis], i, kdk_load(a[axis], i) + cross(midway, field, axis) * shrink);
    }
}

KDK_INLINE kdk_real dot(const kdk_real *a, const kdk_real *b)
{
    return kdk_fma(a[2], b[2], kdk_fma(a[1], b[1], a[0] * b[0]));
}

/* The vector m for which m = v + m × turn. */
KDK_INLINE void solve_rotation(kdk_real *m, const kdk_real *v, const kdk_real *turn)
{
    const kdk_real along = dot(v, turn), shrink = 1 / (1 + dot(turn, turn));
    FOR_THREE(axis) m[axis] = (v[axis] + cross(v, turn, axis) + along * turn[axis]) * shrink;
}

/* The rotation adds (rest + part·m) × b, where m is v at its middle. Each pair is a value and its change. */
static void vary_magnetic(size_t count, int dimension, rotation_rows values, rotation_rows changes,
                          kdk_operand h)
{
    FOR_LANES(i, count) {
        const kdk_real half = 0.5 * kdk_operand_lanes(h, i, true), zero = kdk_splat(0);
        kdk_real b[2][3], before[2][3], rate[2][3], turn[2][3], middle[2][3], moved[2][3];
        for (int k = 0; k < 2; k++) {
            const rotation_rows rows = k ? changes : values;
            FOR_THREE(axis) {
                b[k][axis] =
                    dimension == 3 || (dimension == 2 && axis == 2) ? kdk_load(rows.b[axis], i) : zero;
                before[k][axis] =
                    axis < dimension ? kdk_load(rows.v[axis], i) + kdk_load(rows.a[axis], i) * half : zero;
                rate[k][axis] =
                    axis < dimension && values.rate ? kdk_load(rows.rate[axis], i) : before[k][axis];
            }
        }
        kdk_real part[2] = {kdk_splat(1), zero};
        if (values.rate) {
            const kdk_real square = dot(before[0], before[0]) + KDK_TINY;
            part[0] = dot(rate[0], before[0]) / square;
            part[1] = (dot(rate[1], before[0]) + dot(rate[0], before[1]) -
                       2 * part[0] * dot(before[0], before[1])) /
                      square;
        }
        FOR_THREE(axis) {
            turn[0][axis] = half * part[0] * b[0][axis];
            turn[1][axis] = half * (part[0] * b[1][axis] + part[1] * b[0][axis]);
        }
        solve_rotation(middle[0], before[0], turn[0]);
        FOR_THREE(axis) moved[1][axis] = before[1][axis] + cross(middle[0], turn[1], axis);
        solve_rotation(middle[1], moved[1], turn[0]);
        FOR_THREE(axis) {
            const kdk_real swing = middle[0][axis] - before[0][axis];
            moved[0][axis] = rate[0][axis] + part[0] * swing;
            moved[1][axis] = rate[1][axis] + part[0] * (middle[1][axis] - before[1][axis]) + part[1] * swing;
        }
        FOR_THREE(axis)
            if (axis < dimension)
                kdk_store(changes.a[axis], i,
                          kdk_load(changes.a[axis], i) + cross(moved[1], b[0], axis) +
                              cross(moved[0], b[1], axis));
    }
}

KDK_INLINE void sum_so_many(size_t count, void *out, const void *first, const void *const *pairs,
                            size_t products)
{
#pragma GCC unroll 2
    FOR_LANES(i, count) {
        kdk_real sum = first ? kdk_load(first, i) : kdk_splat(0);
#pragma GCC unroll 3
        for (size_t k = 0; k < products; k++)
            sum = kdk_fma(kdk_load(pairs[2 * k], i), kdk_load(pairs[2 * k + 1], i), sum);
        kdk_store(out, i, sum);
    }
}

static void sum_products(size_t count, void *out, const void *first, const void *const *pairs,
                         size_t products)
{
    if (products != 3) {
        sum_so_many(count, out, first, pairs, products);
        return;
    }
    const void *const held[] = {pairs[0], pairs[1], pairs[2], pairs[3], pairs[4], pairs[5]};
    sum_so_many(count, out, first, held, 3);
}

static void add_kinetic_energy(size_t count, int dimension, void *energy, void *const *v)
{
    FOR_LANES(i, count) kdk_store(energy, i, kdk_load(energy, i) + 0.5 * dot_rows(v, v, dimension, i));
}

static void narrow(size_t count, void *out, const double *values)
{
    FOR_LANES(i, count) kdk_store(out, i, kdk_narrow(kdk_operand_wide((kdk_operand){values, true}, i, true)));
}

static void fill(size_t count, void *out, double value)
{
    FOR_LANES(i, count) kdk_store(out, i, kdk_splat(KDK_C(value)));
}

static void subtract(size_t count, void *out, const void *row, kdk_operand origin)
{
    FOR_LANES(i, count)
        kdk_store(out, i, kdk_narrow(widen(kdk_load(row, i)) - kdk_operand_wide(origin, i, true)));
}

KDK_INLINE kdk_real one_of(const void *row, size_t index)
{
    return kdk_operand_lanes((kdk_operand){(const kdk_scalar *)row + index, false}, 0, false);
}

/* A body is within a planet's reach; or within a step's way of that, on a line that misses it by less than
 * √10 reaches, so that the kicks fall at random along a pass that matters. A source is 0 away from itself. */
KDK_INLINE void mark_encounters_in(const kdk_tile *bodies, int dimension, const planet_view *planets)
{
    const kdk_real dt = kdk_narrow(kdk_operand_wide((kdk_operand){planets->dt, false}, 0, false));
    FOR_LANES(i, bodies->count) {
        kdk_real x[3], way[3];
        FOR_THREE(axis) {
            const bool exists = axis < dimension;
            x[axis] = exists ? kdk_load(bodies->x[axis], i) : kdk_splat(0);
            way[axis] = exists ? kdk_load(bodies->v[axis], i) * dt : kdk_splat(0);
        }
        const kdk_real own_part = 2 * dot(way, way);
        kdk_real away[3], past[3];
        kdk_mask may_be_near = {0};
        for (size_t source = 0; source < planets->count; source++) {
            FOR_THREE(axis) away[axis] = x[axis] - one_of(planets->x[axis], source);
            may_be_near |= dot(away, away) < own_part + one_of(planets->reaches2[ROUGH_REACH], source);
        }
        IF_ANY(may_be_near)
        {
            for (size_t source = 0; source < planets->count; source++) {
                FOR_THREE(axis) away[axis] = x[axis] - one_of(planets->x[axis], source);
                const kdk_real distance2 = dot(away, away);
                const kdk_real reach2 = one_of(planets->reaches2[HILL_REACH], source);
                FOR_THREE(axis) past[axis] = way[axis] - one_of(planets->v[axis], source) * dt;
                const kdk_real past2 = dot(past, past), along = dot(away, past);
                kdk_mask is_near = distance2 < reach2;
                if (source != planets->star)
                    is_near |=
                        (distance2 < reach2 + past2) & (distance2 - along * (along / past2) < 10 * reach2);
                store_if(is_near & (distance2 > 0) & (kdk_load(bodies->marks, i) == 0), bodies->marks, i,
                         kdk_splat(KDK_BODY_ENCOUNTER));
            }
        }
    }
}

static void mark_encounters(const kdk_tile *bodies, const planet_view *planets)
{
    if (bodies->dimension == 3)
        mark_encounters_in(bodies, 3, planets);
    else
        mark_encounters_in(bodies, (int)bodies->dimension, planets);
}

static void subtract_one(size_t count, void *out, const void *row, const void *origin)
{
    const kdk_real shared = one_of(origin, 0);
    FOR_LANES(i, count) kdk_store(out, i, kdk_load(row, i) - shared);
}

static void copy(size_t count, void *to, const void *from)
{
#pragma GCC unroll 4
    FOR_LANES(i, count) kdk_store(to, i, kdk_load(from, i));
}

/* A loop over the bits of one vector would end at random, and too often. */
static size_t list_nonzero(size_t count, const void *row, size_t *lanes)
{
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 64) {
        const size_t part = smaller(count - first, 64);
        uint64_t bits = 0;
        FOR_LANES(i, part) bits |= (uint64_t)bits_of(kdk_load(row, first + i) != 0) << i;
        for (bits &= UINT64_MAX >> (64 - part); bits; bits &= bits - 1)
            lanes[listed++] = first + (size_t)__builtin_ctzll(bits);
    }
    return listed;
}

static void canonicalize_nans(size_t first, size_t count, void *const *rows, size_t row_count)
{
    /* A sum is NaN if any term is, so the usual case costs little more than reading.
     * The padding is left out, since it is often NaN. */
    first -= first % KDK_LANES;
    const size_t in_fours = count - (count - first) % (4 * KDK_LANES), in_vectors = count - count % KDK_LANES;
    const kdk_mask in_tail = lanes_below(count, in_vectors);
    kdk_mask found = {0};
    for (size_t row = 0; row < row_count; row++) {
        const kdk_scalar *values = rows[row];
        for (size_t i = first; i < in_fours; i += 4 * KDK_LANES)
            found |= kdk_is_nan((kdk_load(values, i) + kdk_load(values, i + KDK_LANES)) +
                                (kdk_load(values, i + 2 * KDK_LANES) + kdk_load(values, i + 3 * KDK_LANES)));
        for (size_t i = in_fours; i < in_vectors; i += KDK_LANES) found |= kdk_is_nan(kdk_load(values, i));
        if (in_vectors < count) found |= kdk_is_nan(kdk_load(values, in_vectors)) & in_tail;
    }
    if (!kdk_any(found)) return;
    for (size_t row = 0; row < row_count; row++)
        FOR_LANES(i, count) kdk_store(rows[row], i, canonical_lanes(kdk_load(rows[row], i)));
}

static void step_arrays(size_t first, size_t last, void *x, void *v, const void *a, kdk_operand dt,
                        double fraction)
{
    for (size_t i = first; i < last; i += KDK_LANES) {
        kdk_real step = kdk_operand_lanes(dt, i, true);
        kdk_real velocity = kdk_load(v, i) + kdk_load(a, i) * (KDK_C(fraction) * step);
        kdk_store(v, i, canonical_lanes(velocity));
        if (x) kdk_store(x, i, canonical_lanes(kdk_load(x, i) + velocity * step));
    }
}

KDK_INLINE void store_where(kdk_mask mask, void *const *to, void *const *otherwise, int row, size_t i,
                            kdk_real value)
{
    kdk_store(to[row], i, kdk_select(mask, value, kdk_load(otherwise[row], i)));
}

static void interpolate(size_t count, const interpolant *given, const void *fraction, void *const *otherwise,
                        void *const *state, void *const *rate)
{
    const interpolant path = *given;
    const int axes = path.dimension, variables = interpolated_variables(&path);
    FOR_LANES(i, count) {
        const kdk_real at = kdk_load(fraction, i), per_time = 1 / kdk_load(path.dt, i);
        const kdk_mask follows = ~kdk_is_nan(at);
        for (int k = 0; k < variables; k++) {
            const interpolated point = interpolate_at(&path, k, i, at);
            store_where(follows, state, otherwise, k, i, point.value);
            if (path.compensated) store_where(follows, state, otherwise, 2 * axes + k, i, point.low);
            if (rate && k < axes) store_where(follows, rate, rate, k, i, point.slope * per_time);
            if (!path.v_is_slope) continue;
            store_where(follows, state, otherwise, axes + k, i, point.slope * per_time);
            if (path.compensated) store_where(follows, state, otherwise, 3 * axes + k, i, kdk_splat(0));
        }
    }
}

ephemeris_kernel KDK_VARIANT(kdki_read_ephemeris, KDK_BACKEND, 8);
extern const kdk_kernels VARIANT(kdki_interpreter);
extern const placement_kernels VARIANT(kdki_placement_kernels);
extern const digest_kernels VARIANT(kdki_digest_kernels);
extern const tree_kernels VARIANT(kdki_tree_kernels);

const row_kernels VARIANT(kdki_row_kernels) = {
    .lanes = KDK_LANES,
    .accumulate = accumulate,
    .kick_and_drift = kick_and_drift,
    .add_roughness = add_roughness,
    .forget_last_a = forget_last_a,
    .combine = combine,
    .add_magnetic = add_magnetic,
    .vary_magnetic = vary_magnetic,
    .sum_products = sum_products,
    .add_kinetic_energy = add_kinetic_energy,
    .narrow = narrow,
    .fill = fill,
    .subtract = subtract,
    .subtract_one = subtract_one,
    .copy = copy,
    .mark_encounters = mark_encounters,
    .mark_members = HAS_ENSEMBLES ? mark_members : NULL,
    .list_nonzero = list_nonzero,
    .canonicalize_nans = canonicalize_nans,
    .step_arrays = step_arrays,
    .interpolate = interpolate,
    .interpreter = &VARIANT(kdki_interpreter),
    .placement = &VARIANT(kdki_placement_kernels),
#ifndef KDK_RECORDS
    .digest = &VARIANT(kdki_digest_kernels),
#endif
    .read_ephemeris = KDK_VARIANT(kdki_read_ephemeris, KDK_BACKEND, 8),
#if !defined KDK_RECORDS && !defined __wasm__
    .tree = &VARIANT(kdki_tree_kernels),
#endif
};
