/* The softened needle of Long & Murali 1992, ApJ 397, 44, turning about z; bodies stay in the inertial frame.
 * It is written with S, the mean distance to the needle's ends, which avoids the paper's differences. */
#include <kickdrift/law.h>

KDK_LAW("bar", KDK_SPATIAL | KDK_SMOOTH | KDK_READS_TIME, "A rotating galactic bar",
        "Phi = -gm/(2a) ln((S + a)/(S - a)); S is the mean of sqrt((X +- a)^2 + Y^2 + (b + sqrt(z^2 + "
        "c^2))^2); X points to angle + omega t");
KDK_PARAMETERS((gm, "L^3/T^2", 1, KDK_ANY, "G times the mass"), (a, "L", 1, KDK_POSITIVE, "half length"),
               (b, "L", 0.25, KDK_NOT_NEGATIVE, "softening in the plane"),
               (c, "L", 0.125, KDK_POSITIVE, "scale height"),
               (omega, "1/T", 1, KDK_PATTERN_SPEED, "pattern speed, anticlockwise"),
               (angle, "1", 0, KDK_ANY, "direction at t = 0, in radians from x"));

typedef struct {
    kdk_real sine, cosine, along, across, s, mean, product;
} bar_frame;

KDK_INLINE bar_frame locate(const kdk_real *x, kdk_wide t, kdk_parameters p)
{
    bar_frame f;
    kdk_sincos(kdk_phase(p.exact.omega, t) + p.angle, &f.sine, &f.cosine);
    f.along = f.cosine * x[0] + f.sine * x[1];
    f.across = f.cosine * x[1] - f.sine * x[0];
    f.s = kdk_sqrt(x[2] * x[2] + p.c * p.c);
    kdk_real off_axis2 = f.across * f.across + (p.b + f.s) * (p.b + f.s);
    kdk_real to_head = kdk_sqrt((f.along - p.a) * (f.along - p.a) + off_axis2);
    kdk_real to_tail = kdk_sqrt((f.along + p.a) * (f.along + p.a) + off_axis2);
    f.mean = 0.5 * (to_head + to_tail);
    f.product = to_head * to_tail;
    return f;
}

KDK_ACCELERATION(a, x, v, t, p)
{
    bar_frame f = locate(x, t, p);
    kdk_real lengthwise = -p.gm / (f.product * f.mean);
    kdk_real sideways = lengthwise * (f.mean * f.mean / ((f.mean - p.a) * (f.mean + p.a)));
    a[0] = f.cosine * (lengthwise * f.along) - f.sine * (sideways * f.across);
    a[1] = f.sine * (lengthwise * f.along) + f.cosine * (sideways * f.across);
    a[2] = sideways * x[2] * (p.b + f.s) / f.s;
}

KDK_POTENTIAL(x, t, p)
{
    return -p.gm / (2 * p.a) * kdk_log1p(2 * p.a / (locate(x, t, p).mean - p.a));
}
