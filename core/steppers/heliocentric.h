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

KDK_INLINE kdk_real weigh_members(const kdk_real *gm, int members, void *const *rows, int axes, size_t i)
{
    kdk_real sum = kdk_splat(0);
    for (int m = 1; m < members; m++) sum = kdk_fma(gm[m], kdk_load(rows[m * axes], i), sum);
    return sum;
}

KDK_INLINE void add_to_members(const mean_term *term, int members, void *const *rows, int axes, size_t i,
                               kdk_real mean)
{
    if (term->for_star != 0) kdk_store(*rows, i, kdk_load(*rows, i) + term->for_star * mean);
    for (int m = 1; term->for_planets != 0 && m < members; m++)
        kdk_store(rows[m * axes], i, kdk_load(rows[m * axes], i) + term->for_planets * mean);
}

static void add_mean(member_rows state, mean_term term)
{
    const tile *tile = state.tile;
    const int members = members_in(tile->system), axes = member_axes(tile->system);
    const int of = (int)term.of * members * axes, to = (int)term.to * members * axes;
    FOR_LANES(i, tile->count) {
        kdk_real gm[MOST_MEMBERS], divisor = kdk_splat(0);
        for (int m = 0; m < members; m++) {
            gm[m] = kdk_load(strength_of_member(tile, m), i);
            if (m == 0 || term.is_over_total) divisor += gm[m];
        }
        const kdk_real per = 1 / divisor, h = term.dt ? kdk_operand_lanes(*term.dt, i, true) : kdk_splat(1);
        for (int axis = 0; axis < axes; axis++) {
            const kdk_real mean = weigh_members(gm, members, state.rows + of + axis, axes, i) * per;
            for (int c = 0; state.tangents && c < state.tangents->count; c++) {
                const int varied = varied_member(tile, c);
                kdk_real change = weigh_members(gm, members, state.tangents->at[c] + of + axis, axes, i);
                if (varied > 0) change += kdk_load(state.rows[of + varied * axes + axis], i);
                if (varied == 0 || (varied > 0 && term.is_over_total)) change -= mean;
                add_to_members(&term, members, state.tangents->at[c] + to + axis, axes, i, change * per * h);
            }
            add_to_members(&term, members, state.rows + to + axis, axes, i, mean * h);
        }
    }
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
