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
#include "plugin.h"
#include "tables.h"
#include "vocabulary.h"

/* This header is the language alone; a generator, such as cpu/kernels.h, is compiled after the law and calls
 * it. One that must act before the law names a header here, which may give the law a hidden first argument.
 */
#ifdef KDK_GENERATOR_PRELUDE
#include KDK_GENERATOR_PRELUDE
#endif
#ifndef KDK_HIDDEN_ARGUMENT
#define KDK_HIDDEN_ARGUMENT
#endif

/* Shapes. KDK_PER_AXIS is the third: one axis, repeated over any number of components. */
#define KDK_SPATIAL (3 << 16)                    /* three axes; those that the bodies lack are zero */
#define KDK_DIMENSION(n) ((n) << 16 | (1 << 24)) /* exactly n axes */

/* `traits` is a shape, joined by | to KDK_READS_TIME and KDK_READS_VELOCITY if the law uses t or v.
 * Without its flag either has a type that cannot be used, and whose name says what is missing. */
#define KDK_LAW(name, traits, description, formula)                                                          \
    enum {                                                                                                   \
        KDK_LAW_FLAGS = (traits) % 65536,                                                                    \
        KDK_LAW_IS_FIXED = (traits) >> 24,                                                                   \
        KDK_AXES = (traits)&KDK_PER_AXIS ? 1 : (traits) >> 16 & 0xff                                         \
    };                                                                                                       \
    KDK_UNUSED static const char kdk_law_name[] = {name}, kdk_law_description[] = {description},             \
                                 kdk_law_formula[] = {formula};                                              \
    KDK_DEFINE_AXES(KDK_AXES);                                                                               \
    typedef __typeof__(KDK_TIME_ARGUMENT(kdk_splat_wide(0))) kdk_time;                                       \
    typedef __typeof__(KDK_VELOCITY_ARGUMENT((const kdk_real *)0)) kdk_velocity;                             \
    _Static_assert(KDK_AXES >= 1 && KDK_AXES <= (int)KDK_MAX_DIMENSION,                                      \
                   "a law needs a shape: KDK_PER_AXIS, KDK_SPATIAL or KDK_DIMENSION(1 to 64)")

/* Ranges of a parameter, which is finite in any case. */
#define KDK_BETWEEN(minimum, maximum) minimum, maximum, 0
#define KDK_ANY -__builtin_inf(), __builtin_inf(), 0
#define KDK_NOT_NEGATIVE 0, __builtin_inf(), 0
#define KDK_POSITIVE 0, __builtin_inf(), KDK_ABOVE_MINIMUM
/* Any number, at which the law turns about z. That must be all that it reads the time for. */
#define KDK_PATTERN_SPEED -__builtin_inf(), __builtin_inf(), KDK_TURNS_LAW
/* In place of a default. */
#define KDK_REQUIRED __builtin_nan("")

/* Each argument is (name, physical dimension, default, range, description). */
#define KDK_PARAMETERS(...) KDK_DECLARE_PARAMETERS(KDK_COUNT(__VA_ARGS__), __VA_ARGS__)
/* C has no empty struct or array, so this declares a parameter that is not counted. */
#define KDK_NO_PARAMETERS() KDK_DECLARE_PARAMETERS(0, (kdk_none, "", 0, KDK_ANY, ""))

/* Optional: the length and the time, or a speed, that the defaults and the law's own tables are in. */
#define KDK_UNITS(units) KDK_UNUSED static const char kdk_law_units[KDK_DECLARATION_SIZE] = {units}
/* Or else: x and t are pure numbers, so the law has no dimensions to check, and takes no units. */
#define KDK_DIMENSIONLESS() KDK_UNITS(KDK_NO_DIMENSIONS)
/* Optional: the dimensions of the arrays in the law's tables, such as "r: L; phi: L^2/T^2". */
#define KDK_TABLE_DIMENSIONS(dimensions)                                                                     \
    KDK_UNUSED static const char kdk_law_table_dimensions[KDK_DECLARATION_SIZE] = {dimensions}

/* For KDK_READS_PATHS: the members of a kdk_path_reader, and one number of a source's place, as lanes. */
#ifdef KDK_RECORDS
#define KDK_PATHS(...) typedef int kdk_has_paths
#define KDK_SOURCE(p, source, k)                                                                             \
    kdk_real::make(KDK_OP_INPUT, 0, 0, 0, KDK_DETAIL(KDK_IN_PLACE, (source)*KDK_PLACE_SIZE + (k)))
#else
#define KDK_PATHS(...) KDK_UNUSED static const kdk_path_reader kdk_law_paths = {__VA_ARGS__}
#define KDK_SOURCE(p, source, k) kdk_splat(KDK_C((p).kdk_places[(source)*KDK_PLACE_SIZE + (k)]))
#endif

/* A law is one of these five. It sets every axis of what comes first in its list. */
#define KDK_ACCELERATION(a, x, v, t, p) KDK_LAW_FUNCTION(KDK_LAW_ACCELERATION, a, kdk_b, x, v, t, p)
#define KDK_KINETIC_RULE(dx, v, t, p) KDK_LAW_FUNCTION(KDK_LAW_KINETIC, dx, kdk_b, v, kdk_v, t, p)
#define KDK_RATE(dy, y, t, p) KDK_LAW_FUNCTION(KDK_LAW_RATE, dy, kdk_b, y, kdk_v, t, p)
/* e and b include the charge-to-mass ratio: a = e + v × b. */
#define KDK_FIELDS(e, b, x, t, p) KDK_LAW_FUNCTION(KDK_LAW_FIELDS, e, b, x, kdk_v, t, p)
/* The pull of one source, at d from the body. The first parameter is the source's; the others the body's. */
#define KDK_PAIR(a, d, t, p) KDK_LAW_FUNCTION(KDK_LAW_PAIR, a, kdk_b, d, kdk_v, t, p)

/* In place of a law: returns a number whose zeros are events, for a section or a stop. */
#define KDK_EVENT(x, v, t, p)                                                                                \
    _Static_assert(!(KDK_LAW_FLAGS & KDK_PER_AXIS), "KDK_EVENT needs KDK_SPATIAL or KDK_DIMENSION");         \
    KDK_INLINE kdk_real kdk_event(const kdk_real *, kdk_velocity, kdk_time, kdk_parameters);                 \
    KDK_LAW_FUNCTION(KDK_LAW_EVENT, kdk_out, kdk_b, x, v, t, p)                                              \
    {                                                                                                        \
        kdk_out[0] = kdk_event(x, v, t, p);                                                                  \
    }                                                                                                        \
    KDK_INLINE kdk_real kdk_event(KDK_UNUSED const kdk_real *x, KDK_UNUSED kdk_velocity v,                   \
                                  KDK_UNUSED kdk_time t, KDK_UNUSED kdk_parameters p)

/* Optional: returns the potential per unit mass, of one axis or one source if the law is such. */
#define KDK_POTENTIAL(x, t, p)                                                                               \
    KDK_INLINE kdk_real kdk_law_potential(KDK_UNUSED const kdk_real *x, KDK_UNUSED kdk_time t,               \
                                          KDK_UNUSED kdk_parameters p)
/* The same for a kinetic rule, which is its gradient. */
#define KDK_KINETIC_ENERGY(v, t, p) KDK_POTENTIAL(v, t, p)

/* ---- The rest is for generators, and no part of the interface. ---- */

enum { KDK_DECLARATION_SIZE = 512 };

#ifdef KDK_RECORDS
/* The law has been through a C compiler by now, which holds it to its flags. */
#define KDK_TIME_ARGUMENT(t) t
#define KDK_VELOCITY_ARGUMENT(v) v
#else
/* Tentative definitions, which stay empty unless the law makes them. */
KDK_UNUSED static const char kdk_law_units[KDK_DECLARATION_SIZE],
    kdk_law_table_dimensions[KDK_DECLARATION_SIZE];
KDK_UNUSED static const kdk_path_reader kdk_law_paths;

/* What a generator passes as t and v. */
#define KDK_TIME_ARGUMENT(t)                                                                                 \
    __builtin_choose_expr(KDK_LAW_FLAGS & KDK_READS_TIME, t, (struct KDK_LAW_lacks_KDK_READS_TIME){0})
#define KDK_VELOCITY_ARGUMENT(v)                                                                             \
    __builtin_choose_expr(KDK_LAW_FLAGS & KDK_READS_VELOCITY, v, (struct KDK_LAW_lacks_KDK_READS_VELOCITY *)0)

struct KDK_LAW_lacks_KDK_READS_TIME {
    char unusable;
};
struct KDK_LAW_lacks_KDK_READS_VELOCITY;
#endif

/* The length of each array that a law is given. It is zero beyond KDK_AXES, so that kdk_dot can read three.
 */
#define KDK_ARRAY_LENGTH (KDK_AXES < 3 ? 3 : KDK_AXES)

/* Every kind of law is this one function; b is the magnetic field. */
#define KDK_LAW_FUNCTION(kind, out, b, x, v, t, p)                                                           \
    enum { KDK_LAW_KIND = (kind) };                                                                          \
    _Static_assert(KDK_AXES == 3 || ((kind) != KDK_LAW_FIELDS && (kind) != KDK_LAW_PAIR),                    \
                   "KDK_FIELDS and KDK_PAIR need a law of three axes");                                      \
    _Static_assert(!(KDK_LAW_FLAGS & KDK_READS_VELOCITY) || (kind) == KDK_LAW_ACCELERATION ||                \
                       (kind) == KDK_LAW_EVENT,                                                              \
                   "KDK_READS_VELOCITY is for KDK_ACCELERATION and KDK_EVENT only");                         \
    KDK_INLINE void kdk_law(KDK_HIDDEN_ARGUMENT kdk_real *out, KDK_UNUSED kdk_real *b,                       \
                            KDK_UNUSED const kdk_real *x, KDK_UNUSED kdk_velocity v, KDK_UNUSED kdk_time t,  \
                            KDK_UNUSED kdk_parameters p)

/* The type of p, a function that fills it from values in the order of their declaration, and their table. */
#define KDK_DECLARE_PARAMETERS(count, ...)                                                                   \
    typedef struct {                                                                                         \
        KDK_EACH(KDK_PARAMETER_MEMBER, __VA_ARGS__)                                                          \
        struct {                                                                                             \
            KDK_EACH(KDK_PARAMETER_EXACT_MEMBER, __VA_ARGS__)                                                \
        } exact;                                                                                             \
        const kdk_lookup *const *kdk_tables;                                                                 \
        kdk_mask *kdk_outside;                                                                               \
        const double *kdk_places;                                                                            \
    } kdk_parameters;                                                                                        \
    KDK_INLINE void kdk_parameters_fill(kdk_parameters *p, const kdk_real *rounded, const kdk_wide *exact){  \
        KDK_EACH(KDK_PARAMETER_FILL,                                                                         \
                 __VA_ARGS__)} KDK_UNUSED static const kdk_parameter kdk_law_parameters[] = {                \
        KDK_EACH(KDK_PARAMETER_ENTRY, __VA_ARGS__)};                                                         \
    enum { KDK_PARAMETER_COUNT = (count) }

#define KDK_PARAMETER_MEMBER(name, ...) kdk_real name;
#define KDK_PARAMETER_EXACT_MEMBER(name, ...) kdk_wide name;
#define KDK_PARAMETER_FILL(name, ...)                                                                        \
    p->name = *rounded++;                                                                                    \
    p->exact.name = *exact++;
#define KDK_PARAMETER_ENTRY(name, dimension, default_value, minimum, maximum, flags, description)            \
    {#name, dimension, description, default_value, minimum, maximum, flags},

#endif
