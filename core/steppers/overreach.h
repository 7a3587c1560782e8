/* Keeps an adaptive step from passing over a law's table, or over a feature in it. The step's start, middle
 * and end are taken into the table's coordinates, so this holds however the law moves and turns. */
#pragma once

#include "core/law/strides.h"
#include "core/steppers/stages.h"

/* A step from outside goes this part of a stride into a table, so that none cuts a corner unseen. */
#define ENTRY 0x1p-20F

typedef struct {
    void *middle[KDK_MAX_DIMENSION];
    void *at[3][KDK_MAX_TABLE_AXES];
    void *ratio; /* of each step's length to the longest that the tables allow; or NULL */
} overreach;

KDK_INLINE bool bounds_steps(const kdk_plugin *law)
{
    return law->table_count && law->kind != KDK_LAW_PAIR && !(law->flags & KDK_SMOOTH_TABLES);
}

KDK_INLINE void lay_out_overreach(overreach *self, tile *tile)
{
    bool is_needed = false;
    for (size_t i = 0; i < tile->laws->force_count; i++)
        is_needed |= bounds_steps(&tile->laws->terms[i].term->force->plugin);
    if (!is_needed) return;
    kdki_take_rows(tile, self->middle, tile->system->dimension);
    for (int point = 0; point < 3; point++) kdki_take_rows(tile, self->at[point], KDK_MAX_TABLE_AXES);
    kdki_take_rows(tile, &self->ratio, 1);
}

/* `x` has so many axes, and the rest are zero. */
static void find_coordinates(const tile *tile, axis_kind kind, void *const *x, int axes, void *out)
{
    const int squares = kind == FROM_AXIS && axes > 2 ? 2 : axes;
    FOR_LANES(i, tile->count)
        kdk_store(out, i,
                  kind == IN_TIME     ? kdk_narrow(kdk_operand_wide(tile->time, i, true))
                  : kind >= FROM_AXIS ? kdk_sqrt(dot_rows(x, x, squares, i))
                  : (int)kind < axes  ? kdk_load(x[kind], i)
                                      : kdk_splat(0));
}

/* In parts of the step: the body is in the box once the last axis has reached it, and goes on for a stride.
 */
static void compare_with_table(const overreach *self, const tile *tile, const table *table)
{
    FOR_LANES(i, tile->count) {
        kdk_real reaches = kdk_splat(0), strides = kdk_splat(INFINITY);
        for (int k = 0; k < (int)table->lookup.axis_count; k++) {
            if (table->axis_kinds[k] == OTHER_AXIS) continue;
            const kdk_axis *axis = &table->lookup.axes[k];
            const kdk_real start = kdk_load(self->at[0][k], i), middle = kdk_load(self->at[1][k], i),
                           end = kdk_load(self->at[2][k], i);
            /* A parabola's greatest speed, less what rounding can make of a body at rest. */
            const kdk_real speed = kdk_abs(end - start) + 2 * kdk_abs((middle - start) + (middle - end));
            const kdk_real per_way =
                1 / kdk_max(speed - (16 * LANE_EPSILON) * kdk_abs(start), kdk_splat(KDK_TINY));
            kdk_real stride = kdk_splat(0);
            for (int lane = 0; lane < KDK_LANES; lane++)
                stride[lane] = KDK_C(stride_at(table, k, KDK_NUMBER(start[lane])));
            reaches =
                kdk_max(reaches, kdk_max(KDK_C(axis->low) - start, start - KDK_C(axis->high)) * per_way);
            strides = kdk_min(strides, stride * per_way);
        }
        const kdk_real allowed = kdk_select(reaches > 0, reaches + ENTRY * strides, strides);
        kdk_store(self->ratio, i, kdk_max(kdk_load(self->ratio, i), 1 / allowed));
    }
}

/* Takes the attempt's x and dx/dt at both ends, and leaves the tile at the time of its end. */
static void find_overreach(const overreach *self, const stage_set *stages, tile *tile, const double *from,
                           void *const *const x[2], void *const *const rate[2])
{
    const law_set *laws = tile->laws;
    FOR_LANES(i, tile->count) {
        kdk_store(self->ratio, i, kdk_splat(0));
        for (int axis = 0; axis < stages->axes; axis++)
            kdk_store(self->middle[axis], i,
                      0.5 * (kdk_load(x[0][axis], i) + kdk_load(x[1][axis], i)) +
                          0.125 * kdk_load(stages->dt, i) *
                              (kdk_load(rate[0][axis], i) - kdk_load(rate[1][axis], i)));
    }
    for (size_t index = 0; index < laws->force_count; index++) {
        const term *term = laws->terms[index].term;
        const kdk_plugin *law = &term->force->plugin;
        const int axes = law->flags & KDK_PER_AXIS ? 1 : stages->axes;
        for (size_t n = 0; bounds_steps(law) && n < law->table_count; n++)
            for (int first = 0; first < stages->axes; first += axes) {
                const table *table = term->tables.read[n];
                for (int point = 0; point < 3; point++) {
                    set_stage_time(stages, tile, from, 0.5 * point);
                    void *const *seen =
                        kdki_law_positions(tile, index, point == 1 ? self->middle : x[point / 2]);
                    for (uint32_t k = 0; k < table->lookup.axis_count; k++)
                        find_coordinates(tile, table->axis_kinds[k], seen + first, axes, self->at[point][k]);
                }
                compare_with_table(self, tile, table);
            }
    }
}

/* A step that is too long gets an error of eighth order, which the step-size controller can steer by. */
KDK_INLINE kdk_real overreach_error(const overreach *self, size_t i)
{
    const kdk_real ratio = kdk_min(kdk_load(self->ratio, i), kdk_splat(0x1p8F)), square = ratio * ratio;
    return kdk_select(ratio > 1, (square * square) * (square * square), kdk_splat(0));
}
