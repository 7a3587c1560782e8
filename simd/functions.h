/* Elementary functions on lanes, to 1 ulp. They come from SLEEF's "cinz" family, the only one that gives
 * the same bits on every backend, whatever the other lanes hold, and also runs on a CPU without FMA. */
#ifndef KICKDRIFT_FUNCTIONS_H
#define KICKDRIFT_FUNCTIONS_H

#include "lanes.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
#include <sleef.h>
#pragma GCC diagnostic pop

/* sleef.h does not say that its functions have no side effects. Knowing it, the compiler can move a call out
 * of a loop, and drop one whose result is unused. */
/* NOLINTBEGIN(readability-redundant-declaration) */
#define KDK_PURE(name) __typeof__(KDK_SLEEF(name)) KDK_SLEEF(name) __attribute__((const));

#ifndef KDK_TO_SLEEF
#define KDK_TO_SLEEF(x) (x)
#define KDK_FROM_SLEEF(x) (x)
#endif

#define KDK_UNARY(name)                                                                                      \
    KDK_PURE(name)                                                                                           \
    KDK_INLINE kdk_real kdk_##name(kdk_real x)                                                               \
    {                                                                                                        \
        return KDK_FROM_SLEEF(KDK_SLEEF(name)(KDK_TO_SLEEF(x)));                                             \
    }
#define KDK_BINARY(name)                                                                                     \
    KDK_PURE(name)                                                                                           \
    KDK_INLINE kdk_real kdk_##name(kdk_real a, kdk_real b)                                                   \
    {                                                                                                        \
        return KDK_FROM_SLEEF(KDK_SLEEF(name)(KDK_TO_SLEEF(a), KDK_TO_SLEEF(b)));                            \
    }

KDK_UNARY(sin)
KDK_UNARY(cos)
KDK_UNARY(exp)
KDK_UNARY(log)
KDK_UNARY(log1p)
KDK_UNARY(tanh)
KDK_BINARY(pow)
KDK_BINARY(atan2)
KDK_PURE(sincos)
/* NOLINTEND(readability-redundant-declaration) */

KDK_INLINE void kdk_sincos(kdk_real x, kdk_real *sine, kdk_real *cosine)
{
    __auto_type both = KDK_SLEEF(sincos)(KDK_TO_SLEEF(x));
    *sine = KDK_FROM_SLEEF(both.x);
    *cosine = KDK_FROM_SLEEF(both.y);
}

/* ω·t reduced to about [−π, π] in double, and only then rounded, so that a drive keeps its phase at large t.
 */
KDK_INLINE kdk_real kdk_phase(kdk_wide omega, kdk_wide t)
{
    /* 2π in two parts; the first is short enough for its product with 2²⁹ turns to be exact. */
    const double turn_high = 0x1.921fb4p2, turn_low = 3.019915981956753e-7, round_off = 0x1.8p52;
    kdk_wide angle = omega * t;
    kdk_wide turns = (angle * 0.15915494309189535 + round_off) - round_off;
    return kdk_narrow((angle - turns * turn_high) - turns * turn_low);
}

#endif
