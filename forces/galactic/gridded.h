/* A potential from a table in r, in R and z, or in x, y and z, which goes on beyond the table's edge. */
#include "galactic.h"

/* The point that the potential falls away from: the origin, unless the grid does not reach round it. */
KDK_INLINE double grid_middle(const kdk_axis *axis)
{
    return axis->low < 0 && axis->high > 0 ? 0 : 0.5 * (axis->low + axis->high);
}

/* Φ + r·dΦ/dr at the farthest corner: the potential at infinity, if the mass looks like a point from there.
 */
KDK_INLINE kdk_real potential_at_infinity(kdk_law_table table)
{
    const kdk_axis *axes = table.lookup->axes;
    kdk_real corner[3] = {0}, potential, slope[3] = {0};
    for (uint32_t i = 0; i < table.lookup->axis_count; i++)
        corner[i] = kdk_splat(KDK_C(axes[i].high >= -axes[i].low ? axes[i].high : axes[i].low));
    kdk_spline(table, corner, &potential, slope);
    for (uint32_t i = 0; i < table.lookup->axis_count; i++)
        potential += (corner[i] - KDK_C(grid_middle(&axes[i]))) * slope[i];
    return potential;
}

/* At s times as far out as the edge, Φ − Φ(∞) is 1/s of what it is there. */
static kdk_real continued_potential(kdk_law_table table, const kdk_real *at, kdk_real *slope)
{
    const kdk_axis *axes = table.lookup->axes;
    const uint32_t count = table.lookup->axis_count;
    kdk_real way[3], per_reach[3], edge[3] = {0}, times = kdk_splat(1), potential, outward = kdk_splat(0);
    for (uint32_t i = 0; i < count; i++) {
        const double middle = grid_middle(&axes[i]);
        way[i] = at[i] - KDK_C(middle);
        per_reach[i] = kdk_select(way[i] < 0, 1 / (axes[i].low - middle), 1 / (axes[i].high - middle));
        times = kdk_max(times, way[i] * per_reach[i]);
    }
    const kdk_real fraction = 1 / times;
    for (uint32_t i = 0; i < count; i++)
        edge[i] =
            kdk_min(kdk_max(KDK_C(grid_middle(&axes[i])) + way[i] * fraction, axes[i].low), axes[i].high);
    kdk_spline(table, edge, &potential, slope);
    const kdk_real infinity = potential_at_infinity(table), depth = potential - infinity;
    for (uint32_t i = 0; i < count; i++) outward += slope[i] * (way[i] * fraction);
    kdk_mask found = {0};
    for (uint32_t i = 0; i < count; i++) {
        const kdk_mask leaves_here = (way[i] * per_reach[i] == times) & ~found;
        slope[i] =
            (slope[i] - kdk_select(leaves_here, (depth + outward) * per_reach[i], 0)) * (fraction * fraction);
        found |= leaves_here;
    }
    return infinity + depth * fraction;
}

/* Of a mirrored axis; or 0. */
KDK_INLINE double innermost_width(const kdk_axis *axis)
{
    return axis->low < 0 ? 1 / axis->cells[(axis->points - 1) / 2].per_width : 0;
}

/* Gives the potential, and fills `a` with `factor` times the acceleration. */
KDK_INLINE kdk_real gridded_potential(kdk_law_table table, const kdk_real *x, kdk_real factor, kdk_real *a)
{
    const uint32_t axes = table.lookup->axis_count;
    kdk_real at[3] = {x[0], x[1], x[2]}, potential, slope[3] = {0};
    if (axes < 3) at[0] = kdk_sqrt(radius2((kdk_real[]){x[0], x[1], axes == 1 ? x[2] : kdk_splat(0)}));
    if (axes == 2) at[1] = x[2];
    /* On the axis the slope is all rounding, and so would its ratio to the radius be. */
    if (axes < 3) at[0] = kdk_max(at[0], 1e-6 * innermost_width(&table.lookup->axes[0]));
    const kdk_mask outside = kdk_spline(table, at, &potential, slope);
    if (kdk_any(outside)) {
        kdk_real far[3] = {0};
        potential = kdk_select(outside, continued_potential(kdk_continued(table), at, far), potential);
        for (int i = 0; i < 3; i++) slope[i] = kdk_select(outside, far[i], slope[i]);
    }
    if (axes == 3)
        kdk_scale(a, -factor, slope);
    else
        kdk_scale(a, -factor * slope[0] / at[0], x);
    if (axes == 2) a[2] = -factor * slope[1];
    return factor * potential;
}
