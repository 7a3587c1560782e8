/* What the laws about a star share. */
#pragma once

#include <kickdrift/law.h>

#define ABOUT_A_STAR (KDK_SPATIAL | KDK_READS_VELOCITY | KDK_ABOUT_SOURCE)

/* In au and Julian years, from the IAU's values. */
#define SOLAR_GM 39.476926408897626
#define LIGHT_SPEED 63241.07708426628

/* 1/√x, but 0 at 0: a law acts on the star too, which is at no distance from itself. */
KDK_INLINE kdk_real over_root(kdk_real x)
{
    return kdk_select(x == 0, 0, 1 / kdk_sqrt(x));
}
