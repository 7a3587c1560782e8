/* Wisdom and Holman's variables for a joined body, whose first member is the star. Its rows hold the centre
 * of mass. All these maps are linear, and take the tangents along. A part of wisdom_holman.c. */
#pragma once

#include "core/law/joined_force.h"
#include "core/steppers/kepler_drift.h"
#include "core/tile/tile.h"

typedef struct {
    const tile *tile;
    void *const *rows;           /* of x and then of v */
    const tangent_set *tangents; /* or NULL */
} member_rows;

/* The member by whose gm a tangent is a derivative, or −1. */
static int varied_member(const tile *tile, int tangent)
{
    const derivative_list *asked = tile->laws->jacobians->asked;
    if (!asked || tangent >= asked->count || !asked->by[tangent].force) return -1;
    return asked->by[tangent].index < (size_t)members_in(tile->system) ? (int)asked->by[tangent].index : -1;
}

/* Adds the star's rows of a part, times the sign, to each planet's. */
static void shift_planets(member_rows state, state_part part, kdk_scalar sign)
{
    const int all = state.tile->system->dimension, axes = member_axes(state.tile->system);
    for (int c = -1; c < (state.tangents ? state.tangents->count : 0); c++) {
        void *const *rows = (c < 0 ? state.rows : state.tangents->at[c]) + (int)part * all;
        for (int row = axes; row < all; row++)
            FOR_LANES(i, state.tile->count)
                kdk_store(rows[row], i, kdk_load(rows[row], i) + sign * kdk_load(rows[row % axes], i));
    }
}

/* Σ gm·value over the planets of one part, over the star's gm or the total, is added to another part. */
typedef struct {
    state_part of, to;
    bool is_over_total;
    kdk_scalar for_star, for_planets;
    const kdk_operand *dt; /* one more factor, or NULL */
} mean_term;

/* For one vector of the state or of a tangent. */
KDK_INLINE void weigh_members(const tile *tile, void *const *rows, int axes, size_t i, kdk_real sum[3])
{
    FOR_THREE(axis) sum[axis] = kdk_splat(0);
    for (int m = 1; m < members_in(tile->system); m++) {
        const kdk_real gm = kdk_load(strength_of_member(tile, m), i);
        FOR_THREE(axis)
            if (axis < axes) sum[axis] = kdk_fma(gm, kdk_load(rows[m * axes + axis], i), sum[axis]);
    }
}

KDK_INLINE void add_to_members(mean_term term, int members, void *const *rows, int axes, size_t i,
                               const kdk_real sum[3], kdk_real factor)
{
    for (int m = term.for_star == 0; m < (term.for_planets == 0 ? 1 : members); m++) {
        const kdk_real own = factor * (m ? term.for_planets : term.for_star);
        FOR_THREE(axis)
            if (axis < axes)
                kdk_store(rows[m * axes + axis], i,
                          kdk_fma(own, sum[axis], kdk_load(rows[m * axes + axis], i)));
    }
}

KDK_INLINE void add_mean_in(member_rows state, mean_term term, int axes)
{
    const tile *tile = state.tile;
    const int members = members_in(tile->system), of = (int)term.of * members * axes,
              to = (int)term.to * members * axes;
    FOR_LANES(i, tile->count) {
        kdk_real divisor = kdk_load(strength_of_member(tile, 0), i), sum[3], change[3];
        for (int m = 1; term.is_over_total && m < members; m++)
            divisor += kdk_load(strength_of_member(tile, m), i);
        const kdk_real factor = (term.dt ? kdk_operand_lanes(*term.dt, i, true) : kdk_splat(1)) / divisor;
        weigh_members(tile, state.rows + of, axes, i, sum);
        for (int c = 0; state.tangents && c < state.tangents->count; c++) {
            const int varied = varied_member(tile, c);
            weigh_members(tile, state.tangents->at[c] + of, axes, i, change);
            for (int axis = 0; varied >= 0 && axis < axes; axis++) {
                if (varied > 0) change[axis] += kdk_load(state.rows[of + varied * axes + axis], i);
                if (varied == 0 || term.is_over_total) change[axis] -= sum[axis] / divisor;
            }
            add_to_members(term, members, state.tangents->at[c] + to, axes, i, change, factor);
        }
        add_to_members(term, members, state.rows + to, axes, i, sum, factor);
    }
}

static void add_mean(member_rows state, mean_term term)
{
    if (member_axes(state.tile->system) == 3 && !state.tangents) /* which the compiler then drops */
        add_mean_in((member_rows){state.tile, state.rows, NULL}, term, 3);
    else
        add_mean_in(state, term, member_axes(state.tile->system));
}

static void to_heliocentric(member_rows state)
{
    shift_planets(state, PART_X, -1);
    add_mean(state, (mean_term){PART_X, PART_X, true, 1, 0, NULL});
    shift_planets(state, PART_V, -1);
    add_mean(state, (mean_term){PART_V, PART_V, true, 1, -1, NULL});
}

static void from_heliocentric(member_rows state)
{
    add_mean(state, (mean_term){PART_X, PART_X, true, -1, 0, NULL});
    shift_planets(state, PART_X, 1);
    add_mean(state, (mean_term){PART_V, PART_V, false, -1, 1, NULL});
    shift_planets(state, PART_V, 1);
}

/* The Kepler drift between two recoils of the star. The lengths are fractions of dt. */
static void drift_members(member_rows state, kdk_operand dt, kdk_scalar before, kdk_scalar length,
                          kdk_scalar after)
{
    const tile *tile = state.tile;
    const int all = tile->system->dimension, axes = member_axes(tile->system);
    int by_gm = -1;
    for (int c = -1; c < (state.tangents ? state.tangents->count : 0); c++) {
        void *const *rows = c < 0 ? state.rows : state.tangents->at[c];
        if (c >= 0 && varied_member(tile, c) == 0) by_gm = c;
        for (int axis = 0; axis < axes; axis++)
            FOR_LANES(i, tile->count)
                kdk_store(rows[axis], i,
                          kdk_load(rows[axis], i) +
                              kdk_load(rows[all + axis], i) * (length * kdk_operand_lanes(dt, i, true)));
    }
    add_mean(state, (mean_term){PART_V, PART_X, false, 0, before, &dt});
    for (int first = axes; first < all; first += axes) {
        void *orbit[6];
        rows_of_member(state.rows, first, axes, all, orbit);
        drift_with_tangents(tile->count, axes, orbit, tile->arguments->lanes[0], dt, length,
                            (orbit_tangents){state.tangents, by_gm, first, all});
    }
    add_mean(state, (mean_term){PART_V, PART_X, false, 0, after, &dt});
}
