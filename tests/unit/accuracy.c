/* Compensated sums, the tolerance, and the check of float32's range. */
#include "support.h"

TEST(compensated_precision_keeps_digits_beyond_float32)
{
    kdk_system *system = new_system(1, 1, KDK_COMPENSATED, "", "yoshida4", 0.125);
    set_body(system, 0, VALUES(1000.000001), VALUES(0x1p-20));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 1000.000001, 1e-12);
    OK(kdk_system_step(system, 800));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 1000.000001 + 100 * 0x1p-20, 1e-9);
    kdk_system_destroy(system);
}

/* With v and a of 1 every product is exact, so one step adds just the sum of its coefficients. */
TEST_EACH(compensated_coefficients_sum_to_dt, method_count())
{
    const double dt = 1000.0 / 8192;
    kdk_system *drifting = new_system(1, 1, KDK_COMPENSATED, "", kdk_method_at(_i)->name, dt),
               *kicked = new_system(1, 1, KDK_COMPENSATED, "uniform:ax=1", kdk_method_at(_i)->name, dt);
    set_body(drifting, 0, VALUES(16), VALUES(1));
    set_body(kicked, 0, VALUES(0), VALUES(16));
    OK(kdk_system_step(drifting, 100));
    OK(kdk_system_step(kicked, 100));
    NEAR(value_of(drifting, KDK_POSITION, 0, 0), 16 + 100 * dt, 1e-7);
    NEAR(value_of(kicked, KDK_VELOCITY, 0, 0), 16 + 100 * dt, 1e-7);
    kdk_system_destroy(drifting);
    kdk_system_destroy(kicked);
}

TEST(no_body_is_falsely_ok)
{
    const double tolerance = 1e-4;
    kdk_system *system = reference_system("galaxy2048", 3, KDK_COMPENSATED, "galaxy", "blanes-moan6");
    OK(kdk_system_set_dt(system, 16));
    OK(kdk_system_set_tolerance(system, tolerance, 0));
    OK(kdk_system_step_to(system, 1000));
    double *errors = reference_errors(system, "galaxy2048");
    int ok = 0;
    for (size_t i = 0; i < kdk_system_count(system); i++) {
        if (value_of(system, KDK_STATUS, i, 0) != KDK_BODY_OK) continue;
        REQUIRE(errors[i] <= 3 * tolerance && value_of(system, KDK_ERROR_ESTIMATE, i, 0) <= tolerance,
                "body %zu is ok, but off by %g", i, errors[i]);
        ok++;
    }
    ck_assert_int_ge(ok, 0.99 * 2048);
    ck_assert_double_eq(kdk_system_time(system), 1000);
    free(errors);
    kdk_system_destroy(system);
}

TEST_EACH(a_refined_body_has_the_bits_of_a_plain_run_with_its_dt, backend_count())
{
    enum { BODIES = 50 };
    kdk_system *refined = new_system(BODIES, 3, KDK_FLOAT64, "plummer:b=0.3 forced", "yoshida4", 0.7), *plain;
    scatter_bodies(refined, 6);
    OK(kdk_system_track(refined, "rmin"));
    OK(kdk_system_copy(&plain, refined));
    OK(kdk_system_set_backend(refined, kdk_backend_name(_i)));
    OK(kdk_system_set_tolerance(refined, 1e-6, 0));
    OK(kdk_system_step_to(refined, 5));
    double dt[BODIES], least = INFINITY, most = 0;
    OK(kdk_system_get(refined, KDK_DT, 0, BODIES, dt));
    OK(kdk_system_set(plain, KDK_DT, 0, BODIES, dt));
    OK(kdk_system_step_to(plain, 5));
    ck_assert_uint_eq(kdk_system_digest(refined), kdk_system_digest(plain));
    for (size_t i = 0; i < BODIES; i++) {
        ck_assert_double_eq(value_of(refined, KDK_RMIN, i, 0), value_of(plain, KDK_RMIN, i, 0));
        least = fmin(least, dt[i]), most = fmax(most, dt[i]);
    }
    ck_assert_double_lt(least, most);
    kdk_system_destroy(refined);
    kdk_system_destroy(plain);
}

static kdk_system *refined_spring(double x, double v, double dt, int halvings)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT64, "spring", "verlet", dt);
    set_body(system, 0, &x, &v);
    OK(kdk_system_set_tolerance(system, 1e-4, halvings));
    return system;
}

TEST(a_dt_longer_than_the_run_does_not_pass_unexamined)
{
    kdk_system *system = refined_spring(1, 0, 1000, 0);
    OK(kdk_system_step_to(system, 1));
    NEAR(value_of(system, KDK_POSITION, 0, 0), cos(1), 1e-4);
    kdk_system_destroy(system);
}

TEST_EACH(a_body_may_end_at_the_origin, 3)
{
    kdk_system *system = refined_spring(_i == 0, _i == 1, M_PI / (_i == 0 ? 32 : 16), 0);
    OK(kdk_system_step(system, 16));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_OK);
    NEAR(value_of(system, KDK_POSITION, 0, 0), 0, 1e-6);
    kdk_system_destroy(system);
}

TEST_EACH(a_body_that_does_not_get_there_says_so, 2)
{
    kdk_system *system = refined_spring(_i ? NAN : 1, 0, 0.5, 3);
    OK(kdk_system_step(system, 20));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), _i ? KDK_BODY_NONFINITE : KDK_BODY_UNCONVERGED);
    ck_assert(!(value_of(system, KDK_ERROR_ESTIMATE, 0, 0) <= 1e-4));
    if (!_i) ck_assert_double_eq(value_of(system, KDK_DT, 0, 0), 0.0625);
    kdk_system_destroy(system);
}

TEST(a_cancelled_refinement_leaves_the_start)
{
    kdk_system *system = refined_spring(1, 0, 0.5, 0);
    kdk_system_cancel(system);
    ck_assert_int_eq(kdk_system_step(system, 20), KDK_CANCELLED);
    ck_assert(value_of(system, KDK_POSITION, 0, 0) == 1 && kdk_system_time(system) == 0);
    kdk_system_destroy(system);
}

TEST_EACH(si_units_are_refused_in_float32, 3)
{
    kdk_system *system = new_system(600, 3, _i, "kepler:gm=1.327e20", "verlet", 86400);
    for (size_t i = 0; i < 600; i++)
        set_body(system, i, VALUES(i == 557 ? 1.5e13 : 1.5e11, 0, 0), VALUES(0, 3e3, 0));
    if (_i == KDK_FLOAT64) {
        OK(kdk_system_check_range(system));
    } else {
        REFUSED(kdk_system_check_range(system), KDK_ERROR_RANGE, "body 557");
        REFUSED(kdk_system_check_range(system), KDK_ERROR_RANGE,
                "rescale the units so that values are nearer 1, or use the precision float64");
        REFUSED(kdk_system_set(system, KDK_POSITION, 0, 1, VALUES(1e40, 0, 0)), KDK_ERROR_RANGE,
                "overflows float32");
        REFUSED(kdk_system_set_dt(system, 1e-50), KDK_ERROR_RANGE, "float64");
    }
    kdk_system_destroy(system);
}

TEST(equilibria_and_bad_bodies_are_no_range_fault)
{
    kdk_system *system = new_system(4, 1, KDK_FLOAT32, "spring:omega=0.7 uniform:ax=0.049", "verlet", 1);
    OK(kdk_system_set(system, KDK_POSITION, 0, 4, VALUES(0.1, NAN, INFINITY, 0)));
    OK(kdk_system_check_range(system));
    kdk_system_destroy(system);
}

TEST(a_rounded_frequency_is_not_hidden_by_agreeing_passes)
{
    kdk_system *system = new_system(1, 1, KDK_COMPENSATED, "spring:omega=1.1", "blanes-moan6", 0.3);
    set_body(system, 0, VALUES(1), VALUES(0));
    OK(kdk_system_set_tolerance(system, 1e-5, 0));
    OK(kdk_system_step_to(system, 3000));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_UNCONVERGED);
    ck_assert_double_lt(fabs(value_of(system, KDK_POSITION, 0, 0) / cos(3300) - 1),
                        3 * value_of(system, KDK_ERROR_ESTIMATE, 0, 0));
    kdk_system_destroy(system);
}

TEST(forces_that_balance_are_no_range_fault)
{
    kdk_system *drop =
        new_system(1, 3, KDK_FLOAT32, "uniform:az=-9.81 electromagnetic:qm=0.01,ez=981", "boris", 1);
    kdk_system *ring = new_system(4, 2, KDK_FLOAT32, "gravity:gm=1", "verlet", 1);
    OK(kdk_system_set(ring, KDK_POSITION, 1, 3, VALUES(7, 0, -3.5, 3.5 * sqrt(3), -3.5, -3.5 * sqrt(3))));
    OK(kdk_system_check_range(drop));
    OK(kdk_system_check_range(ring));
    kdk_system_destroy(drop);
    kdk_system_destroy(ring);
}

TEST(radii_whose_squares_overflow_are_not_tracked)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "", "verlet", 1);
    set_body(system, 0, VALUES(1e20), VALUES(0));
    OK(kdk_system_track(system, "rmax"));
    REFUSED(kdk_system_check_range(system), KDK_ERROR_RANGE, "too large to track");
    kdk_system_destroy(system);
}
