/* Changes the floating-point mode as it is loaded, as an object linked with -ffast-math does. */
#include <fenv.h>
#include <kickdrift/law.h>

KDK_LAW("meddling", KDK_PER_AXIS, "For tests", "a = 0");
KDK_NO_PARAMETERS();

KDK_ACCELERATION(a, x, v, t, p)
{
    a[0] = kdk_splat(0);
}

__attribute__((constructor)) static void meddle(void)
{
    fesetround(FE_TOWARDZERO);
}
