/* In place of SLEEF, whose headers for WebAssembly Debian does not package: libm, lane by lane. Its last bits
 * are not those of SLEEF. */
#include <math.h>
#include <sleef.h>
#include <stdbool.h>

#include "web/wasm/exports/export.h"

static bool was_called;

/* Whether a result has left the bit contract since the last time that this was asked. */
EXPORT(took_libm)
bool took_libm(void)
{
    const bool called = was_called;
    was_called = false;
    return called;
}

typedef float f4 __attribute__((vector_size(16)));
typedef double d2 __attribute__((vector_size(16)));

#define ON_LANES(type, lanes, call)                                                                          \
    {                                                                                                        \
        type result;                                                                                         \
        was_called = true;                                                                                   \
        for (int i = 0; i < (lanes); i++) result[i] = call;                                                  \
        return result;                                                                                       \
    }
#define ON_SCALAR(call)                                                                                      \
    {                                                                                                        \
        was_called = true;                                                                                   \
        return call;                                                                                         \
    }

/* Each under the names that simd/functions.h imports. The float32 ones round the double's result. */
#define UNARY(name)                                                                                          \
    double Sleef_cinz_##name##d1_u10purec(double a)                                                          \
        ON_SCALAR(name(a)) float Sleef_cinz_##name##f1_u10purec(float a) ON_SCALAR((float)name((double)a))   \
            IN_LANES(name)
#define IN_LANES(name)                                                                                       \
    d2 Sleef_cinz_##name##d2_libm(d2 a) ON_LANES(d2, 2, name(a[i])) f4 Sleef_cinz_##name##f4_libm(f4 a)      \
        ON_LANES(f4, 4, (float)name((double)a[i]))
#define BINARY(name)                                                                                         \
    double Sleef_cinz_##name##d1_u10purec(double a, double b)                                                \
        ON_SCALAR(name(a, b)) float Sleef_cinz_##name##f1_u10purec(float a, float b)                         \
            ON_SCALAR((float)name((double)a, (double)b)) d2 Sleef_cinz_##name##d2_libm(d2 a, d2 b)           \
                ON_LANES(d2, 2, name(a[i], b[i])) f4 Sleef_cinz_##name##f4_libm(f4 a, f4 b)                  \
                    ON_LANES(f4, 4, (float)name((double)a[i], (double)b[i]))
#define SINCOS(type, suffix)                                                                                 \
    struct suffix {                                                                                          \
        type sine, cosine;                                                                                   \
    } Sleef_cinz_sincos##suffix(type a)                                                                      \
    {                                                                                                        \
        return (struct suffix){Sleef_cinz_sin##suffix(a), Sleef_cinz_cos##suffix(a)};                        \
    }

UNARY(sin)
UNARY(cos)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(exp)
UNARY(expm1)
UNARY(log)
UNARY(log1p)
UNARY(erf)
IN_LANES(cbrt)
BINARY(pow)
BINARY(atan2)
SINCOS(double, d1_u10purec)
SINCOS(d2, d2_libm)
SINCOS(f4, f4_libm)

/* The only scalar cube root is in the Hill radius, which warns of encounters and changes no result. */
double Sleef_cinz_cbrtd1_u10purec(double a)
{
    return cbrt(a);
}
