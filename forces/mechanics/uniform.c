/* The same acceleration everywhere, such as gravity near the ground. */
#include <kickdrift/law.h>

KDK_LAW("uniform", KDK_SPATIAL, "A constant acceleration", "a = (ax, ay, az)");
KDK_PARAMETERS((ax, "L/T^2", 0, KDK_ANY, "acceleration along x"),
               (ay, "L/T^2", 0, KDK_ANY, "acceleration along y"),
               (az, "L/T^2", 0, KDK_ANY, "acceleration along z"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = p.ax;
    a[1] = p.ay;
    a[2] = p.az;
}

KDK_POTENTIAL(x, t, p)
{
    return -(p.ax * x[0] + p.ay * x[1] + p.az * x[2]);
}
