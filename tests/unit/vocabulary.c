/* The lane functions: accurate, and the same on every backend whatever the other lanes hold. */
#include "support.h"

#include <float.h>

enum { AXES = 18, BODIES = 1500 };

static double argument(uint64_t *seed, bool any_size)
{
    static const double special[] = {0,     -0.0,     1,         -1,  0.5,    1e-40,     3e38,
                                     -3e38, INFINITY, -INFINITY, NAN, 0x1p23, -8388607.5};
    if (!any_size) return random_between(seed, 0.01, 8);
    if (random_below(seed, 4) == 0) return special[random_below(seed, COUNT(special))];
    double mantissa = random_between(seed, -1, 1);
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

TEST_EACH(the_functions_are_accurate, 2)
{
    evaluate(_i ? KDK_FLOAT64 : KDK_FLOAT32, "auto", false, found);
    for (int i = 0; i < BODIES; i++) {
        double a = arguments[i][0], b = arguments[i][1], c = arguments[i][2];
        const double expected[AXES] = {
            sin(a),   cos(a),     sin(a),     cos(a),      exp(a),  log(a),
            log1p(a), tanh(a),    pow(a, b),  atan2(a, b), sqrt(a), fma(a, b, c),
            a,        fmin(a, b), fmax(a, b), floor(a),    logb(a), a > 1 && b <= 1 ? 0.1 * c : b};
        for (int f = 0; f < AXES; f++)
            NEAR(found[i][f], expected[f], 2 * (_i ? DBL_EPSILON : FLT_EPSILON) * fabs(expected[f]));
    }
}
