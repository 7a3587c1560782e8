/* The linear test equation. Hairer & Wanner, Solving Ordinary Differential Equations II, section IV.2. */
#include <kickdrift/law.h>

KDK_LAW("decay", KDK_PER_AXIS, "Exponential decay", "x' = -rate x");
KDK_PARAMETERS((rate, "1/T", 1, KDK_ANY, "decay rate; negative for growth"));

KDK_RATE(dy, y, t, p)
{
    dy[0] = -p.rate * y[0];
}
