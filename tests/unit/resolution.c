/* Which bodies are marked unresolved, and which are not. */
#include "support.h"

static int status_of(kdk_system *system, size_t body)
{
    return (int)value_of(system, KDK_STATUS, body, 0);
}

/* A circle, and an orbit with a pericentre of 0.005. */
static kdk_system *circle_and_plunge(const char *forces, const char *method, kdk_precision precision)
{
    kdk_system *system = new_system(2, 2, precision, forces, method, 0.01);
    set_body(system, 0, VALUES(1, 0), VALUES(0, 1));
    set_body(system, 1, VALUES(1, 0), VALUES(0, 0.1));
    return system;
}

TEST_EACH(a_plunge_is_unresolved_with_an_energy_or_without, 12 * backend_count())
{
    static const char *const runs[][2] = {{"kepler", "verlet"},
                                          {"kepler", "blanes-moan6"},
                                          {"kepler drag:linear=1e-6", "rk4"},
                                          {"kepler electromagnetic:bz=1e-3", "boris"}};
    kdk_system *system = circle_and_plunge(runs[_i % 4][0], runs[_i % 4][1], _i / 4 % 3);
    OK(kdk_system_set_backend(system, kdk_backend_name(_i / 12)));
    OK(kdk_system_step_to(system, 10));
    ck_assert_int_eq(status_of(system, 0), KDK_BODY_OK);
    ck_assert_int_eq(status_of(system, 1), KDK_BODY_UNRESOLVED);
    kdk_system_destroy(system);
}

TEST_EACH(judging_changes_no_bit_and_bare_steps_are_not_judged, 2)
{
    const char *forces = _i ? "kepler drag:linear=1e-6" : "kepler", *method = _i ? "rk4" : "verlet";
    kdk_system *judged = circle_and_plunge(forces, method, KDK_FLOAT32);
    kdk_system *bare = circle_and_plunge(forces, method, KDK_FLOAT32);
    OK(kdk_system_step_to(judged, 10));
    OK(kdk_system_step(bare, 1000));
    ck_assert_int_eq(status_of(judged, 1), KDK_BODY_UNRESOLVED);
    ck_assert_int_eq(status_of(bare, 1), KDK_BODY_OK);
    ck_assert_uint_eq(body_digest(judged, 1), body_digest(bare, 1));
    kdk_system_destroy(judged);
    kdk_system_destroy(bare);
}

TEST(a_run_is_judged_across_calls_of_one_step)
{
    kdk_system *system = circle_and_plunge("kepler", "verlet", KDK_FLOAT64);
    for (int step = 1; step <= 200; step++) OK(kdk_system_step_to(system, 0.01 * step));
    ck_assert_int_eq(status_of(system, 0), KDK_BODY_OK);
    ck_assert_int_eq(status_of(system, 1), KDK_BODY_UNRESOLVED);
    kdk_system_destroy(system);
}

/* Verlet is unstable past ω dt = 2. At 0.1 it is good to 4·10⁻⁴ of the frequency. */
TEST_EACH(oscillators_are_judged_by_their_angle_a_step_at_any_phase, 4)
{
    enum { PHASES = 32, COUNT = 20 * PHASES };
    kdk_system *system = new_system(COUNT, 1, KDK_FLOAT64, "", _i % 2 ? "rk4" : "verlet", 1);
    double omega[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int k = i / PHASES;
        omega[i] = k < 5 ? 0.02 * (k + 1) : 0.9 + 0.11 * (k - 5);
        set_body(system, (size_t)i, VALUES(cos(0.2 * (i % PHASES))),
                 VALUES(omega[i] * sin(0.2 * (i % PHASES))));
    }
    OK(kdk_system_set_column(system, "omega", 0, COUNT, omega));
    add_forces(system, "spring:omega=@omega");
    OK(kdk_system_step_to(system, _i < 2 ? 300 : 9));
    for (int i = 0; i < COUNT; i++)
        REQUIRE(status_of(system, (size_t)i) == (omega[i] < 0.5 ? KDK_BODY_OK : KDK_BODY_UNRESOLVED),
                "omega = %g at phase %d", omega[i], i % PHASES);
    kdk_system_destroy(system);
}

TEST(bounces_and_a_force_that_sets_in_are_sound)
{
    kdk_system *balls =
        new_system(200, 2, KDK_FLOAT32, "uniform:ay=-9.8 drag:linear=0.5", "symplectic-euler", 1. / 60);
    scatter_bodies(balls, 1);
    OK(kdk_system_set_walls(balls, KDK_ALL_AXES, -2, 2, "reflect"));
    kdk_system *pushed = lone_body(1, "pulse:end=100", "rk4", 0.1, VALUES(0), VALUES(0));
    for (int frame = 1; frame <= 100; frame++) {
        OK(kdk_system_step_to(balls, frame / 20.));
        OK(kdk_system_step_to(pushed, frame / 10.));
    }
    for (size_t i = 0; i < 200; i++) ck_assert_int_eq(status_of(balls, i), KDK_BODY_OK);
    ck_assert_int_eq(status_of(pushed, 0), KDK_BODY_OK);
    kdk_system_destroy(balls);
    kdk_system_destroy(pushed);
}

TEST_EACH(all_that_feel_an_unresolved_source_are_unresolved, 2)
{
    const double speed = _i ? 0.05 : 0.5;
    kdk_system *system = new_system(3, 2, KDK_FLOAT64, "", "verlet", 0.01);
    OK(kdk_system_set_column(system, "gm", 0, 3, VALUES(0.5, 0.5, 0)));
    add_forces(system, "gravity:gm=@gm");
    set_body(system, 0, VALUES(-0.5, 0), VALUES(0, -speed));
    set_body(system, 1, VALUES(0.5, 0), VALUES(0, speed));
    set_body(system, 2, VALUES(25, 0), VALUES(0, 0.2));
    OK(kdk_system_step_to(system, 10));
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(status_of(system, i), _i ? KDK_BODY_UNRESOLVED : KDK_BODY_OK);
    kdk_system_destroy(system);
}

TEST(a_doubt_survives_the_stop_that_it_caused)
{
    kdk_system *system = circle_and_plunge("kepler", "verlet", KDK_FLOAT64);
    OK(kdk_system_stop_beyond(system, 5));
    OK(kdk_system_step_to(system, 10));
    ck_assert_str_eq(kdk_body_status_name(status_of(system, 1)), "escaped+unresolved");
    kdk_system_destroy(system);
}

/* x = t²/2 + cos t − 1, and x = (t − 1)³/6. */
TEST_EACH(a_state_of_zero_takes_its_scale_from_the_force_to_come, 2)
{
    kdk_system *system =
        lone_body(1, _i ? "onset:ramp=1" : "onset:wave=1", "adaptive", 0, VALUES(0), VALUES(0));
    OK(kdk_system_step_to(system, 3));
    ck_assert_int_eq(status_of(system, 0), KDK_BODY_OK);
    NEAR(value_of(system, KDK_POSITION, 0, 0), _i ? 4. / 3 : 3.5 + cos(3), 1e-8);
    kdk_system_destroy(system);
}
