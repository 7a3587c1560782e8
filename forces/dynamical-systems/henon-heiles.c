/* Hénon & Heiles 1964, AJ 69, 73. With lambda = 1, orbits are mostly chaotic near the escape energy, 1/6. */
#include <kickdrift/law.h>

KDK_LAW("henon-heiles", KDK_DIMENSION(2), "The classic chaotic oscillator in a plane",
        "Phi = (x^2 + y^2)/2 + lambda (x^2 y - y^3/3)");
KDK_DIMENSIONLESS();
KDK_PARAMETERS((lambda, "1", 1, KDK_ANY, "strength of the cubic coupling"));

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = -x[0] - 2 * p.lambda * x[0] * x[1];
    a[1] = -x[1] - p.lambda * (x[0] * x[0] - x[1] * x[1]);
}

KDK_POTENTIAL(x, t, p)
{
    return 0.5 * (x[0] * x[0] + x[1] * x[1]) + p.lambda * x[1] * (x[0] * x[0] - x[1] * x[1] / 3);
}
