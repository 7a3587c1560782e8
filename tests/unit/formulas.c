/* Formulas: the language, its limits, and inputs that a step could get wrong. */
#include "tabulated.h"

#include <stdio.h>

#define GALAXY                                                                                               \
    "-disc / sqrt(R^2 + (a + sqrt(z^2 + b^2))^2) - bulge / (r + c) - halo * log(1 + r/rs) / r;"              \
    "disc=0.306, a=3, b=0.28, bulge=0.0225, c=1, halo=2.43, rs=15.62"

TEST(a_galaxy_that_is_typed_meets_the_reference)
{
    kdk_system *system = reference_system("galaxy", 3, KDK_FLOAT64, "", "adaptive");
    add_formula(system, "potential", GALAXY);
    OK(kdk_system_set_tolerance(system, 1e-12, 0));
    OK(kdk_system_step_to(system, 1000));
    ck_assert_double_lt(median_reference_error(system, "galaxy"), 1e-10);
    kdk_system_destroy(system);
}

/* These hold for every compiler too, whatever order it makes a rule's nodes in. */
TEST_EACH(a_formula_has_its_golden_digests, 3 * backend_count())
{
    static const uint64_t golden[] = {0x582bda4be9838729, 0x64bbdd72fd34edaf, 0x0cd9196fc9cff68b};
    kdk_system *system = new_system(300, 3, _i % 3, "", _i % 3 ? "adaptive" : "rk4", 0.05);
    scatter_bodies(system, 3);
    add_formula(system, "potential", GALAXY);
    add_formula(system, "acceleration", "exp(-r^2/0.1) * sin(x - 2*t), -vy*abs(vy), 1 if 1 < t < 1.1 else 0");
    OK(kdk_system_set_backend(system, kdk_backend_name(_i / 3)));
    OK(kdk_system_step_to(system, 2));
    REQUIRE(kdk_system_digest(system) == golden[_i % 3], "the digest is 0x%016llx",
            (unsigned long long)kdk_system_digest(system));
    kdk_system_destroy(system);
}

static const struct {
    const char *kind, *text;
    double x, v, until, end_x, end_v;
} orbits[] = {
    {"acceleration", "1 if 60<t<61 else 0", 0, 1, 100, 139.5, 2},
    {"acceleration", "1 if t - floor(t) < 0.01 else 0", 0, 1, 10, 10.5495, 1.1},
    {"acceleration", "3 if 60 < x < 60.5 else 0", 0, 1, 70, 60.5 + 2 * (10 - 1. / 3), 2},
    {"acceleration", "max(0, t*(1 - t))", 1000, 1, 1000, 2166 + 7. / 12, 7. / 6},
    {"acceleration", "0 if t <= 0 else 1 if t < 1 else 0", 1000, 1, 100, 1199.5, 2},
    {"acceleration", "1 + abs(x)/1e9", 0, 0, 2, 2, 2},
    {"acceleration", "floor(t) - floor(t - 0.01)", 0, 0, 100, 50.495, 1},
    {"acceleration", "max(0, 1 - abs(t - 37))", 0, 0, 100, 63, 1},
    {"acceleration", "2^(-(100*(t - 37))^2)", 0, 0, 38, 0.0212893404, 0.0212893404},
    {"acceleration", "-sign(x)", 2, 0, 4, -2, 0},
    {"acceleration", "max(0, t - 1)", 0, 0, 3, 4. / 3, 2},
    {"potential", "10 * max(0, 1 - abs(x))", -1000, 1, 2000, -1001.8, -1},
    {"potential", "0.04*log(cosh(x/0.04))", 30, 0, 2, 28, -2},
    {"potential", "0.04*log(1 + exp(x/0.04))", 30, 0, 2, 28, -2},
    {"potential", "log(exp(x/0.04) + exp(-x/0.04))/25", -30, 0, 2, -28, 2},
    {"potential", "log(2*cosh(x) + sinh(x))", -1000, 0, 2, -998, 2},
    {"potential", "log(exp(x) - 0.5*exp(x - 1) - x)", 1000, 0, 2, 998, -2},
    {"potential", "x + 1/cosh(x)^4 + 1/(1 + exp(x)) + atan(exp(x))", 1000, 0, 2, 998, -2},
    {"potential", "sqrt(max(0, x^2 - 1))", 0, 0.25, 2, 0.5, 0.25},
    {"potential", "-1.5 + r*r/2 if r < 1 else -1/r", 0, 0.5, M_PI, 0, -0.5},
    {"potential", "(r/a)^2 + r^3; a=2", 0, 0, 1, 0, 0},
};

TEST_EACH(an_orbit_meets_its_closed_form, COUNT(orbits))
{
    kdk_system *system = lone_body(1, "", "adaptive", 0, &orbits[_i].x, &orbits[_i].v);
    add_formula(system, orbits[_i].kind, orbits[_i].text);
    OK(kdk_system_step_to(system, orbits[_i].until));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_OK);
    NEAR(value_of(system, KDK_POSITION, 0, 0), orbits[_i].end_x, 2e-6);
    NEAR(value_of(system, KDK_VELOCITY, 0, 0), orbits[_i].end_v, 1e-7);
    kdk_system_destroy(system);
}

/* The last round has the barrier move, as seen from bodies at rest. */
TEST_EACH(no_body_passes_a_narrow_barrier, 21)
{
    static const char *const barriers[] = {"10*exp(-x^2)",
                                           "1e-9/(x^2 + 1e-10)",
                                           "10/cosh(x/0.1)^2",
                                           "10/(1 + x^12)",
                                           "4*(r^-12 - r^-6)",
                                           "10/(1 + exp((r - 1)/0.01))",
                                           "5*(tanh(10*x + 2) - tanh(10*x - 2))"};
    const bool moves = _i >= 14;
    kdk_system *system =
        new_system(200, 3, _i / 7 == 1 && _i != 8 ? KDK_COMPENSATED : KDK_FLOAT64, "", "adaptive", 0);
    add_formula(system, "potential", barriers[_i % 7]);
    for (size_t i = 0; i < 200; i++)
        set_body(system, i, VALUES(-10 - 4.95 * (double)i, 0, 0), VALUES(!moves, 0, 0));
    if (moves)
        OK(kdk_system_set_center(
            system, 0, DATA(LIST("t", 0, 2000), LIST("x", 0, -2000), LIST("y", 0, 0), LIST("z", 0, 0))));
    OK(kdk_system_step_to(system, 2000));
    for (size_t i = 0; i < 200; i++)
        NEAR(value_of(system, KDK_VELOCITY, i, 0), moves ? -2 : -1, _i / 7 == 1 ? 0.02 : 1e-4);
    kdk_system_destroy(system);
}

TEST(a_body_can_run_along_a_switch)
{
    kdk_system *system = lone_body(2, "", "adaptive", 0, VALUES(1, 0), VALUES(0, 1));
    add_formula(system, "potential", "-1.5 + r^2/2 if r < 1 else -1/r");
    OK(kdk_system_step_to(system, 10));
    NEAR(value_of(system, KDK_POSITION, 0, 0), cos(10), 1e-9);
    ck_assert_double_lt(output_of(system, "steps", 0), 1e4);
    kdk_system_destroy(system);
}

TEST(a_potential_is_refused_where_its_parameters_make_it_jump)
{
    kdk_system *system = lone_body(3, "", "adaptive", 0, VALUES(1, 0, 0), VALUES(0, 1, 0));
    add_formula(system, "potential", "-gm/r if r > a else floor_; gm=1e20, a=1e10, floor_=-1e10");
    OK(kdk_system_prepare(system));
    OK(kdk_system_set_parameter(system, 0, "a", 2e10));
    REFUSED(kdk_system_step_to(system, 1), KDK_ERROR_CONFLICT, "has a step of 5e+09");
    kdk_system_destroy(system);
}

TEST(a_step_of_a_rounded_constant_is_none)
{
    kdk_force *force;
    OK(kdk_force_parse(&force, "potential", "4*(r^-12 - r^-6) + 0.016316891 if r < 2.5 else 0"));
    kdk_force_close(force);
}

/* On the unit circle, at the angle t + 0.1. */
TEST_EACH(an_event_is_neither_lost_to_a_nan_nor_found_at_a_pole_or_a_cut, 8)
{
    static const char *const events[] = {"sqrt(x) = 0.1", "log(x) = -5", "atan2(y, x) = -1", "y/x = -1"};
    const double angles[] = {acos(0.01), acos(exp(-5)), 2 * M_PI - 1, 0.75 * M_PI};
    kdk_system *system = lone_body(2, "spring", _i / 4 ? "yoshida6" : "adaptive", 0.05,
                                   VALUES(cos(0.1), sin(0.1)), VALUES(-sin(0.1), cos(0.1)));
    OK(kdk_system_stop_when(system, events[_i % 4]));
    OK(kdk_system_step_to(system, 20));
    NEAR(value_of(system, KDK_TIME, 0, 0), angles[_i % 4] - 0.1, 1e-7);
    kdk_system_destroy(system);
}

TEST(an_event_can_be_a_formula)
{
    kdk_system *system = lone_body(2, "", "adaptive", 0, VALUES(0, 3), VALUES(1, 0));
    OK(kdk_system_stop_when(system, "r/2 = half; half=2.5:up"));
    OK(kdk_system_step_to(system, 10));
    NEAR(value_of(system, KDK_TIME, 0, 0), 4, 1e-12);
    kdk_system_destroy(system);
}

static const struct {
    const char *text, *dimensions;
} dimensions[] = {
    {"-gm / sqrt(r^2 + b^2); gm, b", "L^3/T^2, L"},
    {"v0^2/2 * log(rc^2 + x^2 + (y/q)^2); v0, rc, q", "L/T, L, 1"},
    {"k * x^4 * cos(w*t) + g * max(z, 0); k, w, g", "1/(L^2 T^2), 1/T, L/T^2"},
    {"-G*M/r; G, M", "L^3/T^2, 1"},
    {"-G*M/r; G[L^3/(M T^2)], M[M]", "L^3/(M T^2), M"},
    {"-m/r; m[M], center", "L^3/T^2"},
};

TEST_EACH(dimensions_follow_from_the_formula, COUNT(dimensions))
{
    kdk_force *force;
    char found[256] = "";
    OK(kdk_force_parse(&force, "potential", dimensions[_i].text));
    OK(kdk_force_check_dimensions(force, NULL));
    for (size_t k = 0; kdk_force_parameter(force, k); k++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s%s", k ? ", " : "",
                 kdk_force_parameter(force, k)->dimension);
    ck_assert_str_eq(found, dimensions[_i].dimensions);
    kdk_force_close(force);
}

static const struct {
    const char *text, *words;
} refusals[] = {
    {"", "at the end of the formula: expected a number"},
    {"2 x", "character 3 of the formula, 'x': expected an operator"},
    {"ω*x + (y; ω=1", "character 9 of the formula, '; ω=1': expected ')'"},
    {"-gm/r", "character 2 of the formula, 'gm/r': unknown name 'gm'"},
    {"x; gm=1", "gm was given a value"},
    {"x; x=1", "x is a variable"},
    {"k*x; k=1, k=2", "k is given twice"},
    {"besselj(0, x)", "cannot use the function 'besselj'"},
    {"sin(x, y)", "wrong number of arguments"},
    {"x if y else z", "character 6 of the formula, 'y else z': that is no condition"},
    {"(x > 0) * x", "a condition is no number"},
    {"x * 9**9**9", "too large"},
    {"x * sqrt(-1)", "no finite real number"},
    {"x * vx", "cannot depend on the velocity"},
    {"x, y", "one expression, not 2"},
    {"10 if x>0 else 0", "has a step of 10"},
    {"10*abs(x)/x", "has a step of 20"},
    {"10 if x > 0 and t > 5 else 0", "has a step of 10"},
    {"0.01*atan2(y, x)", "has a step of 0.0628"},
    {"−1/r", "character 1 of the formula, '−1/r': expected"},
    {"sign(z - 3)", "has a step of 2"},
    {"1 if (x - 5)^2 + y^2 < 0.01 else 0", "has a step of 1"},
    {"-gm/sqrt(r^2 + 0.3); gm[L^3/T^2]",
     "character 14 of the formula, '+ 0.3); gm[L^3/T^2]': the dimensions are inconsistent"},
    {"k*x^2/m; k, m[M]", "k needs one too"},
};

TEST_EACH(a_fault_is_refused_with_its_place, COUNT(refusals))
{
    kdk_force *force;
    ck_assert_int_ne(kdk_force_parse(&force, "potential", refusals[_i].text), KDK_OK);
    REQUIRE(strstr(kdk_error_message(), refusals[_i].words), "%s", kdk_error_message());
}

/* For the caller to free. */
static char *repeated(const char *head, const char *format, int count, const char *tail)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(head, out);
    for (int i = 1; i <= count; i++) fprintf(out, format, i);
    fputs(tail, out);
    fclose(out);
    return text;
}

TEST(long_formulas_are_taken_up_to_their_limits)
{
    char *masses = repeated("0", " - 1/sqrt((x - %d)^2 + y^2 + z^2)", 2000, ""),
         *most = repeated("max(0", ", x/%d", 300, ")");
    char *endless = repeated("x", " + x/%d", 100000, ""), *deep = repeated("", "(", 501, "x");
    kdk_system *system = lone_body(3, "", "adaptive", 0, VALUES(-1, 0, 0), VALUES(0, 0, 0));
    add_formula(system, "potential", masses);
    add_formula(system, "potential", most);
    NEAR(value_of(system, KDK_ACCELERATION_FIELD, 0, 0), M_PI * M_PI / 6 - 1 - 1 / 2001.5, 1e-10);
    kdk_force *force;
    REFUSED(kdk_force_parse(&force, "potential", endless), KDK_ERROR_RANGE, "250000 bytes");
    REFUSED(kdk_force_parse(&force, "potential", deep), KDK_ERROR_ARGUMENT, "nested 500 deep");
    kdk_system_destroy(system);
    free(masses), free(most), free(endless), free(deep);
}
