/* The lane functions: accurate, and the same on every backend whatever the other lanes hold. */
#include "support.h"

#include <float.h>

enum { AXES = 26, BODIES = 3000 };

static double argument(uint64_t *seed, bool any_size)
{
    static const double special[] = {0,     -0.0,     1,         -1,  0.5,    1e-40,     3e38,
                                     -3e38, INFINITY, -INFINITY, NAN, 0x1p23, -8388607.5};
    const double mantissa = random_between(seed, -1, 1);
    const uint32_t kind = any_size ? random_below(seed, 4) : 0;
    /* Most of the functions change their method somewhere among these sizes. */
    if (kind < 2) return ldexp(mantissa, (int)random_below(seed, any_size ? 14 : 8) - 3);
    if (kind == 2) return special[random_below(seed, COUNT(special))];
    return ldexp(mantissa, (int)random_below(seed, 80) - 40);
}

static double arguments[BODIES][AXES];

static void evaluate(kdk_precision precision, const char *backend, bool any_size, double (*results)[AXES])
{
    kdk_system *system = new_system(BODIES, AXES, precision, "vocabulary", "euler", 1);
    OK(kdk_system_set_backend(system, backend));
    uint64_t seed = 5;
    for (int i = 0; i < BODIES * 3; i++) arguments[i / 3][i % 3] = argument(&seed, any_size);
    OK(kdk_system_set(system, KDK_POSITION, 0, BODIES, *arguments));
    OK(kdk_system_get(system, KDK_POSITION, 0, BODIES, *arguments));
    OK(kdk_system_get(system, KDK_RATE_FIELD, 0, BODIES, *results));
    kdk_system_destroy(system);
}

static double found[BODIES][AXES], scalar[BODIES][AXES];

TEST_EACH(every_backend_has_the_scalar_bits, 2 * backend_count())
{
    kdk_precision precision = _i % 2 ? KDK_FLOAT64 : KDK_FLOAT32;
    evaluate(precision, "scalar", true, scalar);
    evaluate(precision, kdk_backend_name(_i / 2), true, found);
    for (int i = 0; i < BODIES; i++) {
        for (int f = 0; f < AXES; f++)
            REQUIRE(memcmp((char *)&found[i][f], (char *)&scalar[i][f], sizeof(double)) == 0,
                    "function %d of (%a, %a) is %a, not %a", f, arguments[i][0], arguments[i][1], found[i][f],
                    scalar[i][f]);
        REQUIRE(isnan(arguments[i][0]) || found[i][15] == floor(arguments[i][0]), "floor(%a) is %a",
                arguments[i][0], found[i][15]);
    }
}

/* The distance from the true value in units of the last place, which is infinite if only one is a NaN. */
static long double ulps_off(double value, long double truth, bool float64)
{
    if (isnan(truth) || isnan(value)) return isnan(truth) && isnan(value) ? 0 : INFINITY;
    if (value == (float64 ? (double)truth : (float)truth)) return 0;
    const long double size = fmaxl(fabsl(truth), float64 ? DBL_MIN : FLT_MIN);
    return fabsl(value - truth) / ldexpl(float64 ? DBL_EPSILON : FLT_EPSILON, ilogbl(size));
}

TEST_EACH(the_functions_are_within_one_ulp, 2)
{
    evaluate(_i ? KDK_FLOAT64 : KDK_FLOAT32, "auto", false, found);
    for (int i = 0; i < BODIES; i++) {
        const long double a = arguments[i][0], b = arguments[i][1], c = arguments[i][2];
        const long double chosen = a > 1 && b <= 1 ? (_i ? 0.1 : 0.1F) * c : b;
        const long double expected[AXES] = {
            sinl(a),     cosl(a),    sinl(a),      cosl(a),   expl(a),       logl(a),  log1pl(a),
            tanhl(a),    powl(a, b), atan2l(a, b), sqrtl(a),  fmal(a, b, c), fabsl(a), fminl(a, b),
            fmaxl(a, b), floorl(a),  logbl(a),     chosen,    asinl(a),      acosl(a), atanl(a),
            sinhl(a),    coshl(a),   cbrtl(a),     expm1l(a), erfl(a)};
        for (int f = 0; f < AXES; f++)
            REQUIRE(ulps_off(found[i][f], expected[f], _i) <= 1, "function %d of (%La, %La) is %a, not %La",
                    f, a, b, found[i][f], expected[f]);
    }
}
