/* kdk_dot and kdk_scale in a law of fewer than three axes, chosen by -DSHAPE=…: on its arguments, through a
 * helper that does not know the law and is not inlined, and on arrays of its own of each length. */
#include <kickdrift/law.h>

#ifndef SHAPE
#define SHAPE KDK_DIMENSION(2)
#endif

__attribute__((noinline, unused)) static kdk_real square(const kdk_real *x)
{
    return kdk_dot(x, x);
}

KDK_LAW("few-axes", SHAPE | KDK_READS_VELOCITY, "For tests",
        "a = -(x^2 + x.v + 4 (x0^2 + 5) + 9 (x0^2 + 1)) x");
KDK_NO_PARAMETERS();

KDK_ACCELERATION(a, x, v, t, p)
{
    kdk_real three[] = {x[0], kdk_splat(1), kdk_splat(2)}, two[] = {x[0], kdk_splat(1)};
    kdk_scale(three, 2, three);
    kdk_scale(two, 3, two);
    kdk_scale(a, -(square(x) + kdk_dot(x, v) + kdk_dot(three, three) + kdk_dot(two, two)), x);
}
