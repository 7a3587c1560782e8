/* Order, reversibility, energy and cost of every method. */
#include "support.h"

#include <stdatomic.h>

static bool is(const kdk_method_info *method, const char *name)
{
    return strcmp(method->name, name) == 0;
}

/* The slope of log error against log dt, from the changes between runs at dt, dt/2 and dt/4. */
static double observed_order(const char *method, const char *forces, int steps)
{
    double ends[3][4];
    for (int level = 0; level < 3; level++) {
        kdk_system *system = new_system(1, 2, KDK_FLOAT64, forces, method, 2.0 / (steps << level));
        set_body(system, 0, VALUES(1, 0), VALUES(0.1, 1.1));
        OK(kdk_system_set_time(system, 0.25));
        OK(kdk_system_step(system, steps << level));
        for (int i = 0; i < 4; i++) ends[level][i] = value_of(system, i / 2, 0, i % 2);
        kdk_system_destroy(system);
    }
    double coarse = 0, fine = 0;
    for (int i = 0; i < 4; i++) {
        coarse = hypot(coarse, ends[0][i] - ends[1][i]);
        fine = hypot(fine, ends[1][i] - ends[2][i]);
    }
    return log2(coarse / fine);
}

TEST_EACH(the_order_holds_with_time_and_kinetic_rules_too, method_count())
{
    const kdk_method_info *method = kdk_method_at(_i);
    const int steps = method->order >= 6 ? 10 : 64;
    NEAR(observed_order(method->name, "kepler", steps), method->order, 0.35);
    NEAR(observed_order(method->name, "forced:omega=2,k=3", steps), method->order, 0.35);
    if (is(method, "boris") || is(method, "blanes-moan6")) return;
    NEAR(observed_order(method->name, "kepler relativistic:c=2", steps), method->order, 0.35);
    NEAR(observed_order(method->name, "forced:k=3 ageing", steps), method->order, 0.35);
}

/* A pure drive can converge faster than the method's order, but never slower. */
TEST_EACH(stages_are_at_the_right_times, method_count())
{
    const kdk_method_info *method = kdk_method_at(_i);
    double errors[2];
    for (int level = 0; level < 2; level++) {
        kdk_system *system = new_system(1, 1, KDK_FLOAT64, "forced", method->name,
                                        2.0 / ((method->order >= 6 ? 3 : 32) << level));
        OK(kdk_system_step_to(system, 2));
        errors[level] = hypot(value_of(system, KDK_POSITION, 0, 0) - (1 - cos(2)),
                              value_of(system, KDK_VELOCITY, 0, 0) - sin(2));
        kdk_system_destroy(system);
    }
    ck_assert_double_gt(log2(errors[0] / errors[1]), method->order - 0.2);
}

static double worst_energy_error(kdk_system *system, double start, int steps)
{
    double worst = 0;
    for (int done = 0; done < steps; done += 10) {
        OK(kdk_system_step(system, 10));
        double error = fabs(value_of(system, KDK_ENERGY, 0, 0) / start - 1);
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    return worst;
}

TEST_EACH(energy_is_bounded_only_by_symplectic_methods, method_count())
{
    const kdk_method_info *method = kdk_method_at(_i);
    kdk_system *system =
        new_system(1, 2, KDK_FLOAT64, "henon-heiles", method->name, method->order > 1 ? 0.4 : 0.01);
    set_body(system, 0, VALUES(0, 0.1), VALUES(0.3, 0));
    double start = value_of(system, KDK_ENERGY, 0, 0), early = worst_energy_error(system, start, 2000);
    OK(kdk_system_step(system, 20000));
    double late = worst_energy_error(system, start, 2000);
    /* Without a magnetic field, boris is position-verlet. */
    ck_assert_msg((late < 2 * early) == (method->symplectic || is(method, "boris")), "%s: %g, then %g",
                  method->name, early, late);
    kdk_system_destroy(system);
}

TEST_EACH(symmetric_methods_retrace_their_steps, method_count())
{
    const kdk_method_info *method = kdk_method_at(_i);
    kdk_system *system = new_system(1, 2, KDK_FLOAT64, "plummer forced:k=1", method->name, 0.2);
    set_body(system, 0, VALUES(1, 0), VALUES(0, 1));
    OK(kdk_system_step(system, 100));
    OK(kdk_system_set_dt(system, -0.2));
    OK(kdk_system_step_to(system, 0));
    double miss = hypot(value_of(system, KDK_POSITION, 0, 0) - 1, value_of(system, KDK_VELOCITY, 0, 1) - 1);
    ck_assert_msg((miss < 1e-12) == (method->order > 1 && !is(method, "rk4")), "%s misses by %g",
                  method->name, miss);
    kdk_system_destroy(system);
}

static void count_bodies(void *counter, size_t count, int dimension, const double *t, const double *const *x,
                         const double *const *v, double *const *a)
{
    (void)dimension, (void)t, (void)x, (void)v, (void)a;
    atomic_fetch_add((atomic_size_t *)counter, count);
}

TEST_EACH(a_stretch_costs_at_most_one_more_evaluation_than_its_steps, 2 * method_count())
{
    const kdk_method_info *method = kdk_method_at(_i / 2);
    atomic_size_t evaluations = 0;
    kdk_force *counter;
    OK(kdk_force_create(&counter, "counter", 0, count_bodies, &evaluations));
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "", method->name, 0.1);
    OK(kdk_system_attach_force(system, counter));
    if (_i % 2) OK(kdk_system_track(system, "rmax"));
    OK(kdk_system_step(system, 50));
    bool reuses_last = method->symplectic && method->order > 1 && !is(method, "position-verlet");
    ck_assert_uint_eq(evaluations, 50 * method->evaluations + reuses_last);
    kdk_force_close(counter);
    kdk_system_destroy(system);
}

TEST(one_euler_step_multiplies_by_one_plus_lambda_dt)
{
    kdk_system *system = new_system(1, 7, KDK_FLOAT64, "decay:rate=3", "euler", 0.125);
    scatter_bodies(system, 1);
    double before = value_of(system, KDK_POSITION, 0, 6);
    OK(kdk_system_step(system, 1));
    NEAR(value_of(system, KDK_POSITION, 0, 6), before * 0.625, 1e-16);
    kdk_system_destroy(system);
}

TEST(aliases_name_verlet)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "", "leapfrog", 1);
    ck_assert_str_eq(kdk_system_method(system), "verlet");
    OK(kdk_system_set_method(system, "velocity-verlet"));
    ck_assert_str_eq(kdk_system_method(system), "verlet");
    REFUSED(kdk_system_set_method(system, "leap"), KDK_ERROR_ARGUMENT, "choose from verlet, position-verlet");
    kdk_system_destroy(system);
}

TEST_EACH(boris_does_no_work_and_keeps_x_and_v_at_one_time, 3)
{
    kdk_system *system = new_system(1, 3, _i, "electromagnetic:bz=1", "boris", 0.1);
    set_body(system, 0, VALUES(1, 0, 0), VALUES(0, -1, 0));
    OK(kdk_system_step(system, 10000));
    double x[3], v[3], rounding = _i == KDK_FLOAT64 ? 1e-12 : 2e-5;
    OK(kdk_system_get(system, KDK_POSITION, 0, 1, x));
    OK(kdk_system_get(system, KDK_VELOCITY, 0, 1, v));
    NEAR(hypot(v[0], v[1]), 1, rounding);
    /* Half a step between them would make this 0.05. */
    NEAR(x[0] * v[0] + x[1] * v[1], 0, 10 * rounding);
    kdk_system_destroy(system);
}

TEST(boris_does_no_work_in_a_plane)
{
    kdk_system *system = new_system(1, 2, KDK_FLOAT64, "electromagnetic:bx=0.5,bz=1", "boris", 0.1);
    set_body(system, 0, VALUES(0, 0), VALUES(0, 1));
    OK(kdk_system_step(system, 1000));
    NEAR(value_of(system, KDK_ENERGY, 0, 0), 0.5, 1e-13);
    kdk_system_destroy(system);
}
