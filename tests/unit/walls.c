/* Walls that absorb or take speed away, against the closed forms of a thrown ball. */
#include "tabulated.h"

static kdk_system *ball(int adapts, double dt, double height, double speed, const char *boundary)
{
    kdk_system *system = lone_body(2, "uniform:ay=-2", adapts ? "adaptive" : "verlet", dt, VALUES(0, height),
                                   VALUES(1, speed));
    OK(kdk_system_set_walls(system, 1, 0, INFINITY, boundary));
    return system;
}

TEST_EACH(a_ball_thrown_from_the_ground_is_absorbed_where_it_lands, 4)
{
    const double direction = _i & 2 ? -1 : 1;
    kdk_system *system = ball(_i & 1, direction * 0.7, 0, direction * 3, "absorb");
    OK(kdk_system_step_to(system, direction * 10));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    ck_assert_double_eq(value_of(system, KDK_POSITION, 0, 1), 0);
    NEAR(value_of(system, KDK_POSITION, 0, 0), direction * 3, 1e-12);
    NEAR(value_of(system, KDK_TIME, 0, 0), direction * 3, 1e-12);
    kdk_system_destroy(system);
}

TEST_EACH(a_body_behind_an_absorbing_wall_is_stopped_at_once, 2)
{
    kdk_system *system = ball(_i, 0.1, -1, 50, "absorb");
    OK(kdk_system_step_to(system, 1));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    ck_assert_double_eq(value_of(system, KDK_TIME, 0, 0), 0);
    kdk_system_destroy(system);
}

/* It lands at t = 1, 2 and 2.5, and tops out at 1/4, 1/16 and 1/64 in between. */
TEST_EACH(each_bounce_keeps_that_part_of_the_speed, 4)
{
    const double direction = _i & 2 ? -1 : 1;
    kdk_system *system = ball(_i & 1, direction * 0.37, 1, 0, "reflect");
    OK(kdk_system_set_restitution(system, 0.5));
    OK(kdk_system_step_to(system, direction * 2.625));
    NEAR(value_of(system, KDK_POSITION, 0, 1), 1.0 / 64, 1e-12);
    NEAR(value_of(system, KDK_VELOCITY, 0, 1), 0, 1e-12);
    kdk_system_destroy(system);
}

/* It has done bouncing by t = 3, or at once. */
TEST_EACH(a_ball_comes_to_rest_and_slides_on, 4)
{
    kdk_system *system = ball(_i & 1, 0.01, 1, 0, "reflect");
    OK(kdk_system_set_restitution(system, _i & 2 ? 0 : 0.5));
    OK(kdk_system_step_to(system, 5));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 5, 1e-12);
    ck_assert_double_eq(value_of(system, KDK_POSITION, 0, 1), 0);
    ck_assert_double_eq(value_of(system, KDK_VELOCITY, 0, 1), 0);
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_OK);
    kdk_system_destroy(system);
}

TEST(a_restitution_of_one_is_the_default)
{
    kdk_system *systems[2];
    for (int i = 0; i < 2; i++) {
        systems[i] = ball(false, 0.37, 1, 0, "reflect");
        if (i) OK(kdk_system_set_restitution(systems[i], 1));
        OK(kdk_system_step_to(systems[i], 20.5));
        NEAR(value_of(systems[i], KDK_POSITION, 0, 1), 0.75, 1e-12);
    }
    ck_assert_uint_eq(kdk_system_digest(systems[0]), kdk_system_digest(systems[1]));
    for (int i = 0; i < 2; i++) kdk_system_destroy(systems[i]);
}

TEST(an_elastic_ball_keeps_its_energy_in_an_open_box)
{
    kdk_system *system = ball(false, 0.37, 1, 0, "reflect");
    OK(kdk_system_step_to(system, 2000));
    NEAR(value_of(system, KDK_POSITION, 0, 1), 1, 1e-9);
    REFUSED(kdk_system_set_walls(system, 1, 0, INFINITY, "periodic"), KDK_ERROR_ARGUMENT,
            "no wall to come back");
    REFUSED(kdk_system_set_restitution(system, 1.5), KDK_ERROR_ARGUMENT, "from 0 to 1");
    kdk_system_destroy(system);
}

TEST_EACH(a_body_that_leaves_from_the_wall_itself_stays_on_it, 2)
{
    kdk_system *system = ball(_i, 0.1, 0, -1, "absorb");
    OK(kdk_system_step_to(system, 1));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    ck_assert_double_eq(value_of(system, KDK_POSITION, 0, 1), 0);
    NEAR(value_of(system, KDK_TIME, 0, 0), 0, 1e-12);
    kdk_system_destroy(system);
}

TEST_EACH(a_magnetic_field_does_no_work_at_a_wall, 2)
{
    kdk_system *system =
        lone_body(2, "electromagnetic:bz=1", _i ? "rk4" : "boris", 0.01, VALUES(0.5, 0.5), VALUES(1, 0.3));
    OK(kdk_system_set_walls(system, KDK_ALL_AXES, 0, 1, "reflect"));
    OK(kdk_system_step_to(system, 100));
    NEAR(hypot(value_of(system, KDK_VELOCITY, 0, 0), value_of(system, KDK_VELOCITY, 0, 1)), sqrt(1.09),
         1e-10);
    kdk_system_destroy(system);
}

/* It goes 10·(1 − 1/e) in all. */
TEST(drag_keeps_its_order_between_walls)
{
    kdk_system *system = lone_body(1, "drag:linear=1", "rk4", 0.01, VALUES(0), VALUES(10));
    OK(kdk_system_set_walls(system, 0, 0, 1, "reflect"));
    OK(kdk_system_step_to(system, 1));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 4 - 10 / M_E, 1e-5);
    NEAR(value_of(system, KDK_VELOCITY, 0, 0), 10 / M_E, 1e-9);
    kdk_system_destroy(system);
}

TEST_EACH(no_body_is_ok_outside_its_box, 3)
{
    kdk_system *system =
        lone_body(1, "", "verlet", 2, VALUES(_i == 2 ? INFINITY : 0.5), VALUES(_i == 1 ? 1e9 : 1000));
    OK(kdk_system_set_walls(system, 0, 0, 1, "reflect"));
    OK(kdk_system_step(system, 1));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), _i ? KDK_BODY_NONFINITE : KDK_BODY_OK);
    if (!_i) NEAR(value_of(system, KDK_POSITION, 0, 0), 0.5, 1e-9);
    kdk_system_destroy(system);
}

TEST_EACH(a_periodic_box_may_lie_anywhere, 8)
{
    const double low = _i & 1 ? -3 : 0, speed = _i & 2 ? -1 : 1;
    kdk_system *system =
        new_system(1, 1, _i & 4 ? KDK_FLOAT32 : KDK_FLOAT64, "", _i & 4 ? "verlet" : "adaptive", 0.01);
    set_body(system, 0, VALUES(low + 0.503), VALUES(speed));
    OK(kdk_system_set_walls(system, 0, low, low + 1, "periodic"));
    OK(kdk_system_track(system, "rmin"));
    OK(kdk_system_step_to(system, 6.2));
    NEAR(value_of(system, KDK_POSITION, 0, 0), low + 0.503 + 0.2 * speed, _i & 4 ? 1e-4 : 1e-12);
    ck_assert_ptr_null(kdk_system_warning(system, 0));
    kdk_system_destroy(system);
}

/* a = t − 1 presses it on the floor until t = 1. */
TEST(a_body_at_rest_lifts_off_when_the_force_turns)
{
    kdk_system *system = lone_body(1, "uniform", "adaptive", 0, VALUES(1), VALUES(0));
    OK(kdk_system_set_walls(system, 0, 1, INFINITY, "reflect"));
    OK(kdk_system_set_restitution(system, 0));
    OK(kdk_system_follow_parameter(system, 0, "ax", DATA(LIST("t", 0, 3), LIST("ax", -1, 2)), "ax"));
    OK(kdk_system_step_to(system, 3));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 1 + 4.0 / 3, 1e-7);
    kdk_system_destroy(system);
}
