/* Bovy 2015, ApJS 216, 29, in units of 8 kpc and 220 km/s. The bulge's density goes as r^−1.8 exp(−(r/rc)²).
 */
#include "galactic.h"

KDK_LAW("mwpotential2014", KDK_SPATIAL | KDK_SMOOTH, "galpy's Milky Way, in units of 8 kpc and 220 km/s",
        "miyamoto-nagai(disc_gm, disc_a, disc_b) + nfw(halo_gm, halo_rs) + a bulge with GM(<r) = bulge_gm "
        "P(0.6, (r/bulge_rc)^2)");
KDK_UNITS("8 kpc,220 km/s");
KDK_PARAMETERS((disc_gm, "L^3/T^2", 0.7574802019371595, KDK_ANY, "G times the disc's mass"),
               (disc_a, "L", 0.375, KDK_NOT_NEGATIVE, "the disc's scale length"),
               (disc_b, "L", 0.035, KDK_POSITIVE, "the disc's scale height"),
               (bulge_gm, "L^3/T^2", 0.050000000207939051, KDK_ANY, "G times the bulge's mass"),
               (bulge_rc, "L", 0.2375, KDK_POSITIVE, "the bulge's cut-off radius"),
               (halo_gm, "L^3/T^2", 4.852230533527998, KDK_ANY, "G times the halo's scale mass"),
               (halo_rs, "L", 2, KDK_POSITIVE, "the halo's scale radius"));

#define GAMMA_OF_0_6 1.4891922488128171
#define GAMMA_OF_0_1 9.5135076986687318

/* The lower incomplete gamma function γ(a, s), given Γ(a): its series up to s = 4, and the upper one's
 * continued fraction beyond (DLMF 8.7.1 and 8.9.2), each with the terms that the lane's width needs. */
KDK_INLINE kdk_real lower_gamma(double a, double complete, kdk_real s)
{
    enum { TERMS = KDK_BY_WIDTH(20, 30), LEVELS = KDK_BY_WIDTH(4, 21) };
    s = kdk_min(s, kdk_splat(50)); /* further out the result is Γ(a), and exp would go subnormal */
    kdk_real series = kdk_splat(1);
#pragma GCC unroll 30
    for (int n = TERMS; n > 0; n--) series = kdk_fma(series, s * KDK_C(1 / (a + n)), kdk_splat(1));

    kdk_real above = s + KDK_C(2 * LEVELS + 1 - a), below = kdk_splat(1);
#pragma GCC unroll 30
    for (int n = LEVELS; n > 0; n--) {
        kdk_real next = kdk_fma(s + KDK_C(2 * n - 1 - a), above, KDK_C(n * (a - n)) * below);
        below = above;
        above = next;
    }
    kdk_real factor = kdk_exp(KDK_C(a) * kdk_log(s) - s);
    return kdk_select(s < 4, factor * series * KDK_C(1 / a), KDK_C(complete) - factor * (below / above));
}

KDK_INLINE kdk_real bulge_fraction(kdk_real scaled)
{
    return lower_gamma(0.6, GAMMA_OF_0_6, scaled * scaled) * KDK_C(1 / GAMMA_OF_0_6);
}

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x));
    kdk_real mass = p.halo_gm * nfw_mass(r, p.halo_rs) + p.bulge_gm * bulge_fraction(r * (1 / p.bulge_rc));
    disc_and_sphere(a, x, disc(x, p.disc_gm, p.disc_a, p.disc_b), -mass / ((r * r) * r));
}

KDK_POTENTIAL(x, t, p)
{
    kdk_real r = kdk_sqrt(radius2(x)), scaled = r / p.bulge_rc;
    kdk_real outer_shells = (KDK_C(GAMMA_OF_0_1) - lower_gamma(0.1, GAMMA_OF_0_1, scaled * scaled)) /
                            (KDK_C(GAMMA_OF_0_6) * p.bulge_rc);
    return disc_potential(x, p.disc_gm, p.disc_a, p.disc_b) + nfw_potential(r, p.halo_gm, p.halo_rs) -
           p.bulge_gm * (bulge_fraction(scaled) / r + outer_shells);
}
