/* McMillan 2017, MNRAS 465, 76. The potential of its discs and bulge is solved when the plugin is opened. */
#include "gridded.h"
#include "poisson.h"

#define G 4.498502151469553e-12 /* kpc³/Myr² per solar mass */
#define PER_PC2 (G * 1e6)
#define PER_PC3 (G * 1e9)

KDK_INLINE double bulge(double radius, double z)
{
    const double m2 = radius * radius + 4 * z * z;
    return 98.4 * PER_PC3 * fading(1.8 * exact_log(1 + __builtin_sqrt(m2) / 0.075) + m2 / (2.1 * 2.1));
}

KDK_UNUSED static const kdk_data *solve(void)
{
    static const disc_model discs[] = {{896 * PER_PC2, 2.5, 0, 0.3, 0},      /* thin */
                                       {183 * PER_PC2, 3.02, 0, 0.9, 0},     /* thick */
                                       {53.1 * PER_PC2, 7, 4, 0.085, 1},     /* HI */
                                       {2180 * PER_PC2, 1.5, 12, 0.045, 1}}; /* H2 */
    static double points[GRID_POINTS], potential[GRID_POINTS][GRID_POINTS];
    static const kdk_array arrays[] = {{"R", 1, {GRID_POINTS}, points},
                                       {"z", 1, {GRID_POINTS}, points},
                                       {"potential", 2, {GRID_POINTS, GRID_POINTS}, potential[0]}};
    static const kdk_data data = {"its own, to 2,000 kpc", 3, arrays, NULL};
    static int solved;
    if (!solved) solved = tabulate_galaxy(&(galaxy_model){4, discs, bulge}, points, potential);
    return solved ? &data : NULL;
}

KDK_LAW("mcmillan17", KDK_SPATIAL | KDK_SMOOTH | KDK_SMOOTH_TABLES,
        "McMillan's Milky Way of 2017, in kpc and Myr",
        "Phi = scale times that of four discs and a bulge, from a table beyond which it falls off as 1/r, + "
        "nfw(halo_gm, halo_rs)");
KDK_UNITS("kpc,Myr");
KDK_PARAMETERS((scale, "1", 1, KDK_ANY, "a factor on the discs and the bulge"),
               (halo_gm, "L^3/T^2", 4 * PI * 0.00854 * PER_PC3 * 19.6 * 19.6 * 19.6, KDK_ANY,
                "G times the halo's scale mass"),
               (halo_rs, "L", 19.6, KDK_POSITIVE, "the halo's scale radius"));
KDK_TABLE_DIMENSIONS("R, z: L; potential: L^2/T^2");
KDK_TABLES((baryons, "|R|, |z|: potential", "the potential of the discs and the bulge", solve));

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x)), halo = -p.halo_gm * nfw_mass(r, p.halo_rs) / ((r * r) * r);
    gridded_potential(kdk_continued(KDK_TABLE(p, baryons)), x, p.scale, a);
    for (int axis = 0; axis < 3; axis++) a[axis] += halo * x[axis];
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real a[3];
    return gridded_potential(KDK_TABLE(p, baryons), x, p.scale, a) +
           nfw_potential(kdk_sqrt(radius2(x)), p.halo_gm, p.halo_rs);
}
