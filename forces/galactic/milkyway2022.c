/* gala's MilkyWayPotential2022, with its G. The disc is three Miyamoto–Nagai discs of one height, which gala
 * fits to an exponential disc of 4.7717e10 solar masses, with scales of 2.6 and 0.3 kpc. */
#include "galactic.h"

#define G 4.498502151469553e-12
#define DISC_MASS 4.7717e10

KDK_LAW("milkyway2022", KDK_SPATIAL | KDK_SMOOTH, "gala's Milky Way of 2022, in kpc and Myr",
        "three miyamoto-nagai discs + hernquist(bulge_gm, bulge_c) + hernquist(nucleus_gm, nucleus_c) + "
        "nfw(halo_gm, halo_rs)");
KDK_UNITS("kpc,Myr");
KDK_PARAMETERS((disc_gm, "L^3/T^2", G *DISC_MASS, KDK_ANY, "G times the exponential disc's mass"),
               (bulge_gm, "L^3/T^2", G * 5e9, KDK_ANY, "G times the bulge's mass"),
               (bulge_c, "L", 1, KDK_POSITIVE, "the bulge's scale radius"),
               (nucleus_gm, "L^3/T^2", G * 1.8142e9, KDK_ANY, "G times the nucleus's mass"),
               (nucleus_c, "L", 0.0688867, KDK_POSITIVE, "the nucleus's scale radius"),
               (halo_gm, "L^3/T^2", G * 5.5427e11, KDK_ANY, "G times the halo's scale mass"),
               (halo_rs, "L", 15.626, KDK_POSITIVE, "the halo's scale radius"),
               (disc_size, "L", 1, KDK_POSITIVE, "the unit of the disc's scales, 2.6 and 0.3"));

#define DISC_B KDK_C(0.20663742603550295)
static const struct {
    double fraction, a;
} discs[] = {{7872306998.700792 / DISC_MASS, 1.5259431976529216},
             {-275625221944.33154 / DISC_MASS, 6.782764436261113},
             {320618418897.9487 / DISC_MASS, 5.894799616164217}};

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x)), bulge = r / (r + p.bulge_c), nucleus = r / (r + p.nucleus_c);
    kdk_real mass = p.halo_gm * nfw_mass(r, p.halo_rs) + p.bulge_gm * (bulge * bulge) +
                    p.nucleus_gm * (nucleus * nucleus);
    disc_pull pull = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        disc_pull one = disc(x,
                             p.disc_gm * KDK_C(discs[i].fraction),
                             p.disc_size * KDK_C(discs[i].a),
                             p.disc_size * DISC_B);
        pull = (disc_pull){pull.in_plane + one.in_plane, pull.vertical + one.vertical};
    }
    disc_and_sphere(a, x, pull, -mass / ((r * r) * r));
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x));
    kdk_real sum = nfw_potential(r, p.halo_gm, p.halo_rs) - p.bulge_gm / (r + p.bulge_c) -
                   p.nucleus_gm / (r + p.nucleus_c);
    for (int i = 0; i < 3; i++)
        sum += disc_potential(x,
                              p.disc_gm * KDK_C(discs[i].fraction),
                              p.disc_size * KDK_C(discs[i].a),
                              p.disc_size * DISC_B);
    return sum;
}
