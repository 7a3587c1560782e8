/* The properties are those of Hairer, Lubich & Wanner 2006, Geometric Numerical Integration, I.1.2 and VI.3,
 * and of Swope, Andersen, Berens & Wilson 1982, J. Chem. Phys. 76, 637. The figures are from an emulation of
 * the contract's float32 arithmetic in NumPy, and hold to the last digit given on every backend. */
#include "cli/self_test/properties.h"
#include "support.h"

static measurement measured(const char *name, int backend)
{
    size_t i = 0;
    while (property_at(i) && strcmp(property_at(i)->name, name) != 0) i++;
    REQUIRE(property_at(i), "there is no property '%s'", name);
    const conditions given = textbook_conditions(kdk_backend_name(backend));
    measurement found = property_at(i)->measure(&given);
    ck_assert_msg(found.holds, "%s does not hold", name);
    return found;
}

static void check_figures(const char *name, int backend, double last_digit, int count,
                          const double *published)
{
    measurement found = measured(name, backend);
    ck_assert_int_ge(found.count, count);
    for (int i = 0; i < count; i++) NEAR(found.figures[i], published[i], last_digit / 2);
}

TEST_EACH(symplectic_euler, backend_count())
{
    check_figures("symplectic-euler: order 1", _i, 1e-3, 4, VALUES(2.022, 2.010, 2.005, 2.003));
    check_figures(
        "symplectic-euler: energy band", _i, 1e-5, 10,
        VALUES(0.03243, 0.03243, 0.03243, 0.03241, 0.03239, 0.03241, 0.03242, 0.03243, 0.03243, 0.03241));
    check_figures("symplectic-euler: fall", _i, 1e-17, 1, VALUES(-0.04903086166381865));
    check_figures("symplectic-euler: plane", _i, 1e-4, 1, VALUES(0.0161));
    measured("symplectic-euler: mirror", _i);
    measured("euler: energy grows", _i);
}

TEST_EACH(verlet, backend_count())
{
    check_figures("verlet: order 2", _i, 1e-3, 3, VALUES(4.001, 3.995, 3.986));
    check_figures("verlet: orbit", _i, 1e-14, 10,
                  VALUES(3.30726012e-6, 2.90975933e-6, 2.58169480e-6, 2.75876771e-6, 1.91461810e-6,
                         2.11137837e-6, 2.71893364e-6, 4.74049869e-6, 5.37441592e-6, 6.79962426e-6));
    ck_assert_int_eq((int)measured("verlet: the way back", _i).figures[0], 1120);
    check_figures("verlet: fall", _i, 1e-20, 1, VALUES(4.68749999971152e-6));
    check_figures("verlet: projectile", _i, 1e-8, 3, VALUES(3, 1, -0.90499908));
}

TEST(symplectic_euler_keeps_a_shadow_energy_at_a_shifted_frequency)
{
    const double omega = 2 * M_PI, dt = 0.01;
    kdk_system *spring =
        new_system(1, 1, KDK_FLOAT64, "spring:omega=6.283185307179586", "symplectic-euler", dt);
    set_body(spring, 0, VALUES(1), VALUES(0));
    double x[1001], v[1001];
    OK(kdk_system_record(spring, 1000, 1, NULL, x, v));
    for (int i = 0; i <= 1000; i++)
        NEAR(v[i] * v[i] + omega * omega * (x[i] * x[i] - dt * v[i] * x[i]), omega * omega, 1e-12);
    double frequency = acos((x[0] + x[2]) / (2 * x[1])) / dt;
    NEAR(frequency / omega, 1 + pow(omega * dt, 2) / 24, pow(omega * dt, 4) / 100);
    kdk_system_destroy(spring);
}

static void take_one_step(kdk_system *system, const char *method, double dt)
{
    OK(kdk_system_set_method(system, method));
    OK(kdk_system_set_dt(system, dt));
    OK(kdk_system_step(system, 1));
}

TEST_EACH(the_two_symplectic_eulers_undo_and_complete_each_other, 3)
{
    static const struct {
        const char *first, *second, *whole;
        double second_dt;
    } pairs[] = {{"symplectic-euler", "symplectic-euler-drift-first", NULL, -0.05},
                 {"symplectic-euler", "symplectic-euler-drift-first", "verlet", 0.05},
                 {"symplectic-euler-drift-first", "symplectic-euler", "position-verlet", 0.05}};
    kdk_system *halves = new_system(1, 3, KDK_FLOAT64, "kepler", "verlet", 1), *whole;
    scatter_bodies(halves, 1);
    OK(kdk_system_copy(&whole, halves));
    take_one_step(halves, pairs[_i].first, 0.05);
    take_one_step(halves, pairs[_i].second, pairs[_i].second_dt);
    if (pairs[_i].whole) take_one_step(whole, pairs[_i].whole, 0.1);
    for (int i = 0; i < 6; i++)
        NEAR(value_of(halves, i / 3, 0, i % 3), value_of(whole, i / 3, 0, i % 3), 1e-15);
    kdk_system_destroy(halves);
    kdk_system_destroy(whole);
}
