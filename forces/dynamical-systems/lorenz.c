/* Lorenz 1963, J. Atmos. Sci. 20, 130. */
#include <kickdrift/law.h>

KDK_LAW("lorenz", KDK_DIMENSION(3), "The Lorenz attractor",
        "x' = sigma (y - x); y' = x (rho - z) - y; z' = x y - beta z");
KDK_DIMENSIONLESS();
KDK_PARAMETERS((sigma, "1", 10, KDK_ANY, "Prandtl number"),
               (rho, "1", 28, KDK_ANY, "Rayleigh number over its critical value"),
               (beta, "1", 8.0 / 3, KDK_ANY, "geometric factor"));

KDK_RATE(dy, y, t, p)
{
    dy[0] = p.sigma * (y[1] - y[0]);
    dy[1] = y[0] * (p.rho - y[2]) - y[1];
    dy[2] = y[0] * y[1] - p.beta * y[2];
}
