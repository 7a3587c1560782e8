/* The Lorentz force in tabulated fields. */
#include <kickdrift/law.h>

KDK_LAW("field-grid", KDK_SPATIAL | KDK_SMOOTH, "Electric and magnetic fields from a table",
        "a = qm (e_scale E + v x b_scale B), interpolated in the table; beyond its edge E and B are zero");
KDK_PARAMETERS((qm, "Q/M", 1, KDK_ANY, "charge over mass"),
               (cubic, "1", 0, KDK_BETWEEN(0, 1), "0 for linear interpolation, 1 for a cubic spline"),
               (e_scale, "1", 1, KDK_ANY, "a factor on the electric field"),
               (b_scale, "1", 1, KDK_ANY, "a factor on the magnetic field"));
KDK_TABLE_DIMENSIONS("x, y, z, R: L; ex, ey, ez, eR, ephi: M L/(Q T^2); bx, by, bz, bR, bphi: M/(Q T)");
KDK_TABLES((file, "x, y, z: ex?, ey?, ez?, bx?, by?, bz?; R, z: eR?, ephi?, ez?, bR?, bphi?, bz?",
            "the electric and magnetic fields"));

/* From radial and azimuthal to x and y. */
KDK_INLINE void turn(kdk_real *field, kdk_real cosine, kdk_real sine)
{
    const kdk_real radial = field[0];
    field[0] = radial * cosine - field[1] * sine;
    field[1] = radial * sine + field[1] * cosine;
}

KDK_FIELDS(e, b, x, t, p)
{
    const kdk_law_table table = kdk_continued(KDK_TABLE(p, file));
    const int is_cylindrical = table.lookup->axis_count == 2;
    const kdk_mask cubic = p.cubic != 0;
    kdk_real at[3] = {x[0], x[1], x[2]}, fields[6], smooth[6];
    if (is_cylindrical) {
        at[0] = kdk_sqrt(x[0] * x[0] + x[1] * x[1]);
        at[1] = x[2];
    }
    const kdk_mask outside =
        kdk_any(~cubic) ? kdk_linear(table, at, fields) : kdk_spline(table, at, fields, NULL);
    if (kdk_any(cubic) && kdk_any(~cubic)) {
        kdk_spline(table, at, smooth, NULL);
        for (int i = 0; i < 6; i++) fields[i] = kdk_select(cubic, smooth[i], fields[i]);
    }
    /* Zero is right only beyond an edge at which the fields have ended. */
    if (kdk_any(outside)) {
        kdk_linear(table, at, smooth);
        for (int i = 0; i < 6; i++) *KDK_TABLE(p, file).outside |= outside & (smooth[i] != 0);
    }
    kdk_scale(e, kdk_select(outside, 0, p.qm * p.e_scale), fields);
    kdk_scale(b, kdk_select(outside, 0, p.qm * p.b_scale), fields + 3);
    if (!is_cylindrical) return;
    const kdk_real per_radius = kdk_select(at[0] > 0, 1 / at[0], 0);
    turn(e, x[0] * per_radius, x[1] * per_radius);
    turn(b, x[0] * per_radius, x[1] * per_radius);
}
