/* Shows a lookup as an acceleration. `way` is 0 for a gather, 1 for linear, 2 for the spline's values, and 3
 * for the gradient of its last value. */
#include <kickdrift/law.h>

KDK_LAW("lookups", KDK_SPATIAL, "What a table gives", "a = the lookup at x");
KDK_PARAMETERS((way, "1", 0, KDK_BETWEEN(0, 3), "which lookup"));
KDK_TABLES((data, "x, y, z: f, g, h; x, y, z: f; x, y: f, g; x, y: f; x: f, g; x: f", "anything"));

KDK_ACCELERATION(a, x, v, t, p)
{
    const kdk_law_table table = kdk_continued(KDK_TABLE(p, data));
    kdk_mask *outside = KDK_TABLE(p, data).outside;
    const uint32_t last = (table.lookup->value_count - 1) * table.lookup->axis_count;
    kdk_real found[3][3] = {0}, gradient[9] = {0};
    if (kdk_any(p.way == 0)) *outside |= (p.way == 0) & kdk_gather(table, x, found[0]);
    if (kdk_any(p.way == 1)) *outside |= (p.way == 1) & kdk_linear(table, x, found[1]);
    if (kdk_any(p.way >= 2)) *outside |= (p.way >= 2) & kdk_spline(table, x, found[2], gradient);
    for (int k = 0; k < 3; k++) {
        a[k] = gradient[last + k];
        for (int way = 0; way < 3; way++) a[k] = kdk_select(p.way == KDK_C(way), found[way][k], a[k]);
    }
}
