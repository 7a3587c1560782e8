/* Time: its sign, its size, end times, samples and trajectories. */
#include "support.h"

static kdk_system *free_flight(size_t count, const char *method, double dt)
{
    kdk_system *system = new_system(count, 1, KDK_FLOAT64, "", method, dt);
    for (size_t i = 0; i < count; i++) set_body(system, i, VALUES(0), VALUES(1));
    return system;
}

TEST_EACH(a_negative_dt_goes_back, method_count())
{
    kdk_system *system = free_flight(1, kdk_method_at(_i)->name, -0.125);
    OK(kdk_system_step(system, 8));
    NEAR(value_of(system, KDK_POSITION, 0, 0), -1, 2e-15);
    ck_assert_double_eq(kdk_system_time(system), -1);
    kdk_system_destroy(system);
}

TEST_EACH(the_end_is_not_overshot, 2)
{
    const double sign = _i ? -1 : 1;
    kdk_system *system = free_flight(1, "verlet", 0.3 * sign);
    OK(kdk_system_step_to(system, sign));
    NEAR(value_of(system, KDK_POSITION, 0, 0), sign, 3e-16);
    ck_assert_double_eq(kdk_system_time(system), sign);
    ck_assert_int_eq(kdk_system_steps(system), 4);
    OK(kdk_system_step(system, 1));
    ck_assert_double_eq(kdk_system_time(system), 1.3 * sign);
    REFUSED(kdk_system_step_to(system, 1.2 * sign), KDK_ERROR_ARGUMENT, "opposite sign");
    REFUSED(kdk_system_step_to(system, 1e300 * sign), KDK_ERROR_ARGUMENT, "2^53");
    REFUSED(kdk_system_step_to(system, NAN), KDK_ERROR_ARGUMENT, "finite");
    kdk_system_destroy(system);
}

TEST(a_time_within_rounding_is_a_whole_number_of_steps)
{
    kdk_system *system = free_flight(1, "verlet", 0.1);
    OK(kdk_system_step_to(system, 0.3));
    OK(kdk_system_step_to(system, 0.3));
    ck_assert_int_eq(kdk_system_steps(system), 3);
    ck_assert_double_eq(kdk_system_time(system), 0.3);
    OK(kdk_system_step(system, 999997));
    ck_assert_double_eq(kdk_system_time(system), 1000000 * 0.1);
    kdk_system_destroy(system);
}

TEST(the_steps_to_a_time)
{
    int64_t steps;
    int lands;
    OK(kdk_steps_to(0, 0.1, 0.3, &steps, &lands));
    ck_assert(steps == 3 && lands);
    OK(kdk_steps_to(1, -0.3, 0, &steps, &lands));
    ck_assert(steps == 3 && !lands);
    REFUSED(kdk_steps_to(1, 0.3, 0, &steps, &lands), KDK_ERROR_ARGUMENT, "opposite sign");
    REFUSED(kdk_steps_to(1, 0, 2, &steps, &lands), KDK_ERROR_ARGUMENT, "not zero");
    REFUSED(kdk_steps_to(1, 1, 2, NULL, &lands), KDK_ERROR_ARGUMENT, "NULL");
}

TEST(each_body_takes_its_own_steps)
{
    kdk_system *system = free_flight(3, "verlet", 1);
    OK(kdk_system_set(system, KDK_DT, 0, 3, VALUES(0.5, 0.3, 2)));
    OK(kdk_system_step_to(system, 1));
    for (size_t i = 0; i < 3; i++) NEAR(value_of(system, KDK_POSITION, i, 0), 1, 3e-16);
    ck_assert_double_eq(kdk_system_time(system), 1);
    ck_assert_int_eq(kdk_system_steps(system), -1);
    ck_assert_double_eq(kdk_system_body_steps(system), 2 + 4 + 1);

    OK(kdk_system_step(system, 2));
    ck_assert(isnan(kdk_system_time(system)));
    OK(kdk_system_set_dt(system, 0.25));
    OK(kdk_system_step(system, 1));
    ck_assert_double_eq(value_of(system, KDK_TIME, 2, 0), 5.25);
    ck_assert_double_eq(value_of(system, KDK_DT, 2, 0), 0.25);
    kdk_system_destroy(system);
}

TEST_EACH(a_drive_keeps_its_phase_at_a_julian_date, 2)
{
    const double t0 = 2460000.5, omega = 1.2;
    kdk_system *system = new_system(2, 1, KDK_FLOAT32, "", "symplectic-euler", 0.01);
    OK(kdk_system_set_column(system, "omega", 0, 2, VALUES(omega, omega)));
    add_forces(system, _i ? "duffing:gamma=1,omega=@omega" : "duffing:gamma=1,omega=1.2");
    OK(kdk_system_set_time(system, t0));
    for (int step = 0; step < 500; step++) {
        set_body(system, 1, VALUES(0), VALUES(0));
        OK(kdk_system_step(system, 1));
        NEAR(value_of(system, KDK_VELOCITY, 1, 0) / 0.01, cos(omega * (t0 + step * 0.01)), 3e-7);
    }
    ck_assert_double_eq(kdk_system_time(system), t0 + 5);
    kdk_system_destroy(system);
}

TEST(uneven_samples_leave_the_run_untouched)
{
    kdk_system *sampled = new_system(1, 1, KDK_FLOAT32, "spring", "verlet", 0.01), *plain;
    set_body(sampled, 0, VALUES(1), VALUES(0));
    OK(kdk_system_copy(&plain, sampled));
    const double times[] = {0, 0.013, 0.017, 0.5, 2};
    float x[5], v[5];
    REFUSED(kdk_system_record_at(sampled, 2, VALUES(1, 0.5), x, v), KDK_ERROR_ARGUMENT, "order");
    OK(kdk_system_record_at(sampled, 5, times, x, v));
    for (int i = 0; i < 5; i++) {
        NEAR(x[i], cos(times[i]), 2e-5);
        NEAR(v[i], -sin(times[i]), 2e-5);
    }
    OK(kdk_system_step(plain, 200));
    ck_assert_uint_eq(kdk_system_digest(sampled), kdk_system_digest(plain));
    kdk_system_destroy(sampled);
    kdk_system_destroy(plain);
}

TEST(recording_gives_the_start_first)
{
    kdk_system *system = free_flight(2, "rk4", 0.1);
    OK(kdk_system_set_time(system, 5));
    double times[4] = {0}, x[4][2];
    OK(kdk_system_record(system, 11, 4, times, x, NULL));
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq(times[i], 5 + 4 * i * 0.1);
        NEAR(x[i][1], 0.4 * i, 1e-15);
    }
    ck_assert_double_eq(times[3], 0);
    ck_assert_int_eq(kdk_system_steps(system), 11);

    size_t bytes;
    OK(kdk_system_record_size(system, 3, &bytes));
    ck_assert_uint_eq(bytes, 3 * sizeof *x);
    REFUSED(kdk_system_record_size(system, SIZE_MAX, &bytes), KDK_ERROR_MEMORY, "GB");
    kdk_system_destroy(system);
}

TEST(bodies_brought_to_one_epoch_can_be_sampled)
{
    kdk_system *system = free_flight(2, "verlet", 1);
    OK(kdk_system_set(system, KDK_TIME, 0, 2, VALUES(0.25, 0.5)));
    OK(kdk_system_step_to(system, 10));
    double x[2];
    OK(kdk_system_record_at(system, 1, VALUES(12.5), x, NULL));
    ck_assert(x[0] == 12.25 && x[1] == 12);
    kdk_system_destroy(system);
}

TEST(a_new_dt_starts_from_the_time_that_was_reached)
{
    kdk_system *system = free_flight(1, "verlet", 0.1);
    OK(kdk_system_set_time(system, -0.3));
    OK(kdk_system_step_to(system, 0));
    OK(kdk_system_set_dt(system, 0.25));
    OK(kdk_system_record_at(system, 1, VALUES(0), NULL, NULL));
    kdk_system_destroy(system);
}
