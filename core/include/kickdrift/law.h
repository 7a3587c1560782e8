/* Write a force once, and let `kickdrift-cc law.c -o law.so` build it for every backend and width:
 *
 *     #include <kickdrift/law.h>
 *
 *     KDK_LAW("spring", KDK_PER_AXIS, "Harmonic oscillator", "a = -omega^2 x");
 *     KDK_PARAMETERS((omega, "1/T", 1, KDK_ANY, "angular frequency"));
 *
 *     KDK_ACCELERATION(a, x, v, t, p)
 *     {
 *         a[0] = -p.omega * p.omega * x[0];
 *     }
 *
 * a, x and v are arrays of kdk_real, one for each axis; p.omega is a kdk_real; t and p.exact.omega are
 * kdk_wide. A law keeps no state, and chooses with kdk_select rather than `if`. */
#ifndef KICKDRIFT_LAW_H
#define KICKDRIFT_LAW_H

#include "each.h"
#include "operands.h"
#include "simd/functions.h"

/* Shapes. KDK_PER_AXIS is the third: one axis, repeated over any number of components. */
#define KDK_SPATIAL (3 << 8)                    /* three axes; those that the bodies lack are zero */
#define KDK_DIMENSION(n) ((n) << 8 | (1 << 16)) /* exactly n axes */

/* `traits` is a shape, joined by | to KDK_READS_TIME and KDK_READS_VELOCITY if the law uses t or v.
 * Without its flag either has a type that cannot be used, and whose name says what is missing. */
#define KDK_LAW(name, traits, description, formula)                                                          \
    enum {                                                                                                   \
        KDK_LAW_FLAGS = (traits) % 256,                                                                      \
        KDK_LAW_IS_FIXED = (traits) >> 16,                                                                   \
        KDK_AXES = (traits)&KDK_PER_AXIS ? 1 : (traits) >> 8 & 0xff                                          \
    };                                                                                                       \
    __attribute__((unused)) static const char kdk_law_name[] = {name},                                       \
                                              kdk_law_description[] = {description},                         \
                                              kdk_law_formula[] = {formula};                                 \
    typedef __typeof__(__builtin_choose_expr(KDK_LAW_FLAGS & KDK_READS_TIME, (kdk_wide){0},                  \
                                             (struct KDK_LAW_lacks_KDK_READS_TIME){0})) kdk_time;            \
    typedef __typeof__(__builtin_choose_expr(KDK_LAW_FLAGS & KDK_READS_VELOCITY, (const kdk_real *)0,        \
                                             (struct KDK_LAW_lacks_KDK_READS_VELOCITY *)0)) kdk_velocity;    \
    _Static_assert(KDK_AXES >= 1 && KDK_AXES <= (int)KDK_MAX_DIMENSION,                                      \
                   "a law needs a shape: KDK_PER_AXIS, KDK_SPATIAL or KDK_DIMENSION(1 to 64)")

struct KDK_LAW_lacks_KDK_READS_TIME {
    char unusable;
};
struct KDK_LAW_lacks_KDK_READS_VELOCITY;

/* Ranges of a parameter, which is finite in any case. */
#define KDK_BETWEEN(minimum, maximum) minimum, maximum, 0
#define KDK_ANY -__builtin_inf(), __builtin_inf(), 0
#define KDK_NOT_NEGATIVE 0, __builtin_inf(), 0
#define KDK_POSITIVE 0, __builtin_inf(), KDK_ABOVE_MINIMUM
/* In place of a default. */
#define KDK_REQUIRED __builtin_nan("")

/* Each argument is (name, physical dimension, default, range, description). */
#define KDK_PARAMETERS(...)                                                                                  \
    typedef struct {                                                                                         \
        KDK_EACH(KDK_PARAMETER_MEMBER, __VA_ARGS__)                                                          \
        struct {                                                                                             \
            KDK_EACH(KDK_PARAMETER_EXACT_MEMBER, __VA_ARGS__)                                                \
        } exact;                                                                                             \
    } kdk_parameters;                                                                                        \
    KDK_INLINE void kdk_parameters_load(kdk_parameters *p, const kdk_operand *lanes,                         \
                                        const kdk_operand *exact, size_t i, int may_vary)                    \
    {                                                                                                        \
        KDK_EACH(KDK_PARAMETER_LOAD, __VA_ARGS__)                                                            \
    }                                                                                                        \
    __attribute__((unused)) static const kdk_parameter kdk_law_parameters[] = {                              \
        KDK_EACH(KDK_PARAMETER_ENTRY, __VA_ARGS__)};                                                         \
    enum { KDK_PARAMETER_COUNT = KDK_COUNT(__VA_ARGS__) }

#define KDK_NO_PARAMETERS()                                                                                  \
    KDK_PARAMETERS((kdk_none, "", 0, KDK_ANY, ""));                                                          \
    KDK_NOTE(KDK_LAW_IS_BARE)                                                                                \
    enum { KDK_LAW_HAS_NO_PARAMETERS }

/* A law is one of these five. It sets every axis of what comes first in its list. */
#define KDK_ACCELERATION(a, x, v, t, p) KDK_LAW_FUNCTION(KDK_LAW_ACCELERATION, a, kdk_b, x, v, t, p)
#define KDK_KINETIC_RULE(dx, v, t, p) KDK_LAW_FUNCTION(KDK_LAW_KINETIC, dx, kdk_b, v, kdk_v, t, p)
#define KDK_RATE(dy, y, t, p) KDK_LAW_FUNCTION(KDK_LAW_RATE, dy, kdk_b, y, kdk_v, t, p)
/* e and b include the charge-to-mass ratio: a = e + v × b. */
#define KDK_FIELDS(e, b, x, t, p) KDK_LAW_FUNCTION(KDK_LAW_FIELDS, e, b, x, kdk_v, t, p)
/* The pull of one source, at d from the body. The first parameter is the source's; the others the body's. */
#define KDK_PAIR(a, d, t, p) KDK_LAW_FUNCTION(KDK_LAW_PAIR, a, kdk_b, d, kdk_v, t, p)

/* Optional: returns the potential per unit mass, of one axis or one source if the law is such. */
#define KDK_POTENTIAL(x, t, p)                                                                               \
    KDK_NOTE(KDK_LAW_HAS_POTENTIAL)                                                                          \
    KDK_INLINE kdk_real kdk_law_potential(KDK_UNUSED const kdk_real *x, KDK_UNUSED kdk_time t,               \
                                          KDK_UNUSED kdk_parameters p)
/* The same for a kinetic rule, which is its gradient. */
#define KDK_KINETIC_ENERGY(v, t, p) KDK_POTENTIAL(v, t, p)

/* Of three axes: (a₀b₀ + a₁b₁) + a₂b₂, and out = k·a. */
KDK_INLINE kdk_real kdk_dot(const kdk_real *a, const kdk_real *b)
{
    return (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2];
}

KDK_INLINE void kdk_scale(kdk_real *out, kdk_real k, const kdk_real *a)
{
    out[0] = k * a[0];
    out[1] = k * a[1];
    out[2] = k * a[2];
}

/* ---- The rest is machinery, and no part of the interface. ---- */

#define KDK_UNUSED __attribute__((unused))

/* The first kdk_sqrt in the body of a law is computed a few vectors ahead of the rest: see law_kernels.h.
 * There kdk_early is a hidden argument; everywhere else it is this null pointer, and the root is plain. */
typedef struct {
    enum { KDK_ROOT_WANTED, KDK_ROOT_READY, KDK_ROOT_PASSED } state;
    kdk_real root;
} kdk_early_root;

KDK_UNUSED static kdk_early_root *const kdk_early = NULL;

KDK_INLINE kdk_real kdk_sqrt_with(kdk_early_root *early, kdk_real x)
{
    if (!early || early->state == KDK_ROOT_PASSED) return kdk_sqrt(x);
    if (early->state == KDK_ROOT_WANTED) early->root = kdk_pinned(kdk_sqrt(x));
    early->state = KDK_ROOT_PASSED;
    return early->root;
}

#define kdk_sqrt(...) kdk_sqrt_with(kdk_early, __VA_ARGS__)

#define KDK_LAW_FUNCTION(kind, out, b, x, v, t, p)                                                           \
    enum { KDK_LAW_KIND = (kind) };                                                                          \
    KDK_INLINE void kdk_law(KDK_UNUSED kdk_early_root *kdk_early, kdk_real *out, KDK_UNUSED kdk_real *b,     \
                            KDK_UNUSED const kdk_real *x, KDK_UNUSED kdk_velocity v, KDK_UNUSED kdk_time t,  \
                            KDK_UNUSED kdk_parameters p)

#define KDK_PARAMETER_MEMBER(name, ...) kdk_real name;
#define KDK_PARAMETER_EXACT_MEMBER(name, ...) kdk_wide name;
#define KDK_PARAMETER_LOAD(name, ...)                                                                        \
    p->name = kdk_operand_lanes(*lanes++, i, may_vary);                                                      \
    p->exact.name = kdk_operand_wide(*exact++, i, may_vary);
#define KDK_PARAMETER_ENTRY(name, dimension, default_value, minimum, maximum, flags, description)            \
    {#name, dimension, description, default_value, minimum, maximum, flags},

/* A macro cannot #define, but it can pop a definition that was pushed for it: KDK_NOTE turns a 0 into 1. */
#define KDK_NOTE(fact) _Pragma(KDK_QUOTE_(pop_macro(#fact)))
#define KDK_LAW_HAS_POTENTIAL 1
#define KDK_LAW_IS_BARE 1
#pragma push_macro("KDK_LAW_HAS_POTENTIAL")
#pragma push_macro("KDK_LAW_IS_BARE")
#undef KDK_LAW_HAS_POTENTIAL
#undef KDK_LAW_IS_BARE
#define KDK_LAW_HAS_POTENTIAL 0
#define KDK_LAW_IS_BARE 0

#endif
