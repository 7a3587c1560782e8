#include "placement.h"

#include "core/base/lane_source.h"
#include "core/law/history.h"

#include <kickdrift/tables.h>
#include <math.h>

/* Where the law stands at the times of one vector. */
typedef struct {
    kdk_wide center[3], velocity[3];
    kdk_real sine, cosine, speed;
} pose;

#define FOR_EACH_LANE(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < KDK_LANES; lane++)

/* Beyond the table's ends, the last cubics go on. `slopes` may be NULL, and so may `higher`, which
 * gets the second derivatives and then the third. */
KDK_INLINE void follow(const table *table, int count, kdk_wide t, kdk_wide *values, kdk_wide *slopes,
                       kdk_wide *higher)
{
    const kdk_axis *axis = &table->lookup.axes[0];
    kdk_indices cells = {0};
    if (axis->per_width != 0) {
        const kdk_real place = kdk_narrow((t - axis->low) * axis->per_width);
        cells = __builtin_convertvector(kdk_within(place, KDK_C(axis->points - 2)), kdk_indices);
    } else {
        for (int lane = 0; lane < KDK_LANES; lane++)
            /* NOLINTNEXTLINE(*-narrowing-conversions): a cast would spoil a GPU's recording */
            cells[lane] = kdk_cell_of(axis, kdk_on_axis(axis, t[lane]));
    }
    FOR_EACH_LANE(lane)
    {
        const kdk_index index = KDK_INDEX(cells[lane]);
        const kdk_cell_place cell = kdk_cell_at(axis, index);
        const kdk_place power =
            (kdk_place)(const double *)table->pieces + index * (sizeof(cubic_piece) / sizeof(double));
        const kdk_number u = (t[lane] - cell->start) * cell->per_width;
        const kdk_quad cubic = kdk_quad_at(power + 12) * u, square = cubic + kdk_quad_at(power + 8),
                       linear = square * u + kdk_quad_at(power + 4);
        const kdk_quad value = linear * u + kdk_quad_at(power),
                       slope = ((cubic + square) * u + linear) * cell->per_width;
        FOR_THREE(k) {
            if (k < count) values[k][lane] = value[k];
            if (k < count && slopes) slopes[k][lane] = slope[k];
            if (k >= count || !higher) continue;
            const kdk_number per_square = cell->per_width * cell->per_width;
            higher[k][lane] = (2 * square[k] + 4 * cubic[k]) * per_square;
            higher[count + k][lane] = 6 * kdk_quad_at(power + 12)[k] * per_square * cell->per_width;
        }
    }
}

static void recall(const table *history, const kdk_parameter *parameter, kdk_operand time, size_t count,
                   double *values)
{
    const double least = least_of_history(history, parameter), most = parameter->maximum;
    FOR_LANES(i, count) {
        kdk_wide found = {0};
        const kdk_wide t = kdk_operand_wide(time, i, true);
        follow(history, 1, t, &found, NULL, NULL);
        /* The history is the angle's, and the law multiplies by t. */
        for (int lane = 0; parameter->flags & KDK_TURNS_LAW && lane < KDK_LANES; lane++)
            found[lane] = KDK_PICK(t[lane] == 0, 0, found[lane] / t[lane]);
        for (int lane = 0; (isfinite(least) || isfinite(most)) && lane < KDK_LANES; lane++)
            found[lane] =
                KDK_PICK(found[lane] < least, least, KDK_PICK(found[lane] > most, most, found[lane]));
        if (time.per_body)
            store_wide(values, i, found);
        else
            *values = (double)found[0];
    }
}

static void recall_angle(const table *history, kdk_operand time, size_t count, double *angles, double *speeds)
{
    FOR_LANES(i, count) {
        kdk_wide angle = {0}, speed = {0};
        follow(history, 1, kdk_operand_wide(time, i, true), &angle, &speed, NULL);
        if (time.per_body)
            store_wide(angles, i, angle), store_wide(speeds, i, speed);
        else
            *angles = (double)angle[0], *speeds = (double)speed[0];
    }
}

static void expand(const table *history, int value, const double *times, size_t count, double *const rows[4])
{
    FOR_LANES(i, count) {
        kdk_wide found[4 * 3] = {{0}};
        follow(history, 3, load_wide(times, i), found, found + 3, found + 6);
        for (int k = 0; k < 4; k++) store_wide(rows[k], i, found[3 * k + value]);
    }
}

static void bound_steps(const term_list *terms, size_t count, const double *times, double *longest)
{
    FOR_LANES(i, count) store_wide(longest, i, kdk_splat_wide(INFINITY));
    for (size_t n = 0; n < terms->count; n++)
        for (size_t k = KDK_MAX_TABLES; k < TERM_TABLES; k++) {
            const table *history = terms->at[n]->tables.all[k];
            if (!history || history->is_point) continue;
            FOR_LANES(i, count) {
                const kdk_wide t = load_wide(times, i);
                kdk_wide least = load_wide(longest, i);
                FOR_EACH_LANE(lane)
                {
                    const kdk_number stride = stride_at(history->lookup.axes, history->strides[0], t[lane]);
                    least[lane] = KDK_PICK(stride < least[lane], stride, least[lane]);
                }
                store_wide(longest, i, least);
            }
        }
}

KDK_INLINE void find_pose(pose *pose, const placement *at, bool flows, size_t i)
{
    const kdk_wide t = kdk_operand_wide(at->time, i, true);
    if (at->center && at->center->is_point)
        FOR_THREE(axis)
            pose->center[axis] = kdk_splat_wide(axis < at->dimension ? at->center->lookup.values[axis] : 0);
    else if (at->center)
        follow(at->center, 3, t, pose->center, flows ? pose->velocity : NULL, NULL);
    if (!at->turns) return;
    kdk_wide speed = kdk_operand_wide(at->speed, i, true), angle = speed * t;
    if (at->angle) follow(at->angle, 1, t, &angle, &speed, NULL);
    kdk_sincos(kdk_reduce_angle(angle), &pose->sine, &pose->cosine);
    pose->speed = kdk_narrow(speed);
}

KDK_INLINE void turn(kdk_real *vector, kdk_real sine, kdk_real cosine)
{
    const kdk_real x = vector[0], y = vector[1];
    vector[0] = cosine * x - sine * y;
    vector[1] = sine * x + cosine * y;
}

/* By the series for half the angle, since a GPU's own sine has other bits. */
static void exact_sincos(kdk_wide angle, kdk_real *sine, kdk_real *cosine)
{
    const kdk_real half = 0.5 * kdk_reduce_angle(angle), square = half * half;
    kdk_real odd = kdk_splat(1), even = kdk_splat(1);
    for (int n = 22; n > 0; n -= 2) {
        odd = 1 - square * KDK_C(1.0 / (n * (n + 1))) * odd;
        even = 1 - square * KDK_C(1.0 / (n * (n - 1))) * even;
    }
    odd *= half;
    *sine = 2 * odd * even;
    *cosine = (even - odd) * (even + odd);
}

/* The law's own axes, as rows. Unless the angles are per body, those of the first lanes serve all. */
KDK_INLINE void find_axes(kdk_real axes[3][3], const kdk_operand *tilt, size_t i)
{
    if (i > 0 && !tilt[0].per_body && !tilt[1].per_body && !tilt[2].per_body) return;
    kdk_real s[3], c[3];
    FOR_THREE(k) exact_sincos(kdk_operand_wide(tilt[k], i, true), &s[k], &c[k]);
    const kdk_real on_node[3][3] = {
        {c[2], s[2] * c[1], s[2] * s[1]}, {-s[2], c[2] * c[1], c[2] * s[1]}, {kdk_splat(0), -s[1], c[1]}};
    FOR_THREE(axis) {
        FOR_THREE(k) axes[axis][k] = on_node[axis][k];
        turn(axes[axis], s[0], c[0]);
    }
}

/* Onto those axes, or back from them. */
KDK_INLINE void rotate(kdk_real *vector, kdk_real axes[3][3], bool back)
{
    const kdk_real x = vector[0], y = vector[1], z = vector[2];
    FOR_THREE(k)
        vector[k] = back ? axes[0][k] * x + axes[1][k] * y + axes[2][k] * z
                         : axes[k][0] * x + axes[k][1] * y + axes[k][2] * z;
}

KDK_INLINE void load(kdk_real *vector, void *const *rows, int dimension, size_t i)
{
    FOR_THREE(axis) vector[axis] = axis < dimension ? kdk_load(rows[axis], i) : kdk_splat(0);
}

KDK_INLINE void store(void *const *rows, int dimension, size_t i, const kdk_real *vector)
{
    FOR_THREE(axis)
        if (axis < dimension) kdk_store(rows[axis], i, vector[axis]);
}

KDK_INLINE void enter_with(const placement *at, bool flows, bool tilts, void *const *x, void *const *v)
{
    const local_rows *local = at->local;
    const int dimension = at->dimension;
    const bool varies = at->time.per_body || at->speed.per_body;
    pose pose = {0};
    kdk_real axes[3][3] = {0};
    FOR_LANES(i, at->count) {
        if (varies || i == 0) find_pose(&pose, at, flows, i);
        if (tilts) find_axes(axes, at->tilt, i);
        kdk_real place[3], flow[3], motion[3];
        load(place, x, dimension, i);
        FOR_THREE(axis)
            place[axis] = kdk_narrow(__builtin_convertvector(place[axis], kdk_wide) - pose.center[axis]);
        if (tilts) rotate(place, axes, false);
        if (flows) {
            FOR_THREE(axis) flow[axis] = axis < dimension ? kdk_narrow(pose.velocity[axis]) : kdk_splat(0);
            if (tilts) rotate(flow, axes, false);
            flow[0] -= pose.speed * place[1];
            flow[1] += pose.speed * place[0];
            store(local->flow, dimension, i, flow);
            load(motion, v, dimension, i);
            if (tilts) rotate(motion, axes, false);
            FOR_THREE(axis) motion[axis] -= flow[axis];
            if (at->turns) turn(motion, -pose.sine, pose.cosine);
            store(local->v, dimension, i, motion);
        }
        if (at->turns) {
            turn(place, -pose.sine, pose.cosine);
            kdk_store(local->sine, i, pose.sine);
            kdk_store(local->cosine, i, pose.cosine);
        }
        store(local->x, dimension, i, place);
        FOR_THREE(axis)
            if (at->has_fields) kdk_store(local->magnetic[axis], i, kdk_splat(0));
    }
}

static void enter(const placement *at, void *const *x, void *const *v)
{
    const bool flows = at->reads_velocity || at->has_fields;
    if (at->tilt)
        enter_with(at, flows, true, x, v);
    else if (flows)
        enter_with(at, true, false, x, v);
    else
        enter_with(at, false, false, x, v);
}

/* A magnetic field that moves at u brings an electric field of −u × b. */
static void leave(const placement *at, void *const *out, bool add, void *const *magnetic)
{
    const local_rows *local = at->local;
    const int dimension = at->dimension;
    const kdk_operand *tilt = at->tilt;
    kdk_real axes[3][3] = {0};
    FOR_LANES(i, at->count) {
        if (tilt) find_axes(axes, tilt, i);
        const kdk_real sine = kdk_load(local->sine, i), cosine = kdk_load(local->cosine, i);
        kdk_real value[3], b[3], flow[3];
        load(value, local->value, dimension, i);
        if (at->turns) turn(value, sine, cosine);
        if (at->has_fields) {
            load(b, local->magnetic, 3, i);
            load(flow, local->flow, dimension, i);
            if (at->turns) turn(b, sine, cosine);
            FOR_THREE(axis) {
                const int next = (axis + 1) % 3, last = (axis + 2) % 3;
                value[axis] -= flow[next] * b[last] - flow[last] * b[next];
            }
            if (tilt) rotate(b, axes, true);
            FOR_THREE(axis) kdk_store(magnetic[axis], i, kdk_load(magnetic[axis], i) + b[axis]);
        }
        if (tilt) rotate(value, axes, true);
        FOR_THREE(axis)
            if (add && axis < dimension) value[axis] = kdk_load(out[axis], i) + value[axis];
        store(out, dimension, i, value);
    }
}

const placement_kernels VARIANT(kdki_placement_kernels) = {enter,        leave,  recall,
                                                           recall_angle, expand, bound_steps};
