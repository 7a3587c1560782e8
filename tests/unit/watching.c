/* What happens between steps: tracking, stops and walls. */
#include "support.h"

enum { ELLIPSES = 9 };

/* Semi-major axis 1 and e = 0, 0.1, … 0.8, tilted by 0.5, starting off the apsides at the end of the minor
 * axis. */
static kdk_system *ellipses(kdk_precision precision, int steps_an_orbit)
{
    kdk_system *system = new_system(ELLIPSES, 3, precision, "kepler", "yoshida4", 2 * M_PI / steps_an_orbit);
    for (size_t i = 0; i < ELLIPSES; i++) {
        double e = 0.1 * (double)i, b = sqrt(1 - e * e);
        set_body(system, i, VALUES(-e, b * cos(0.5), b * sin(0.5)), VALUES(-1, 0, 0));
    }
    static const char *const quantities[] = {"rmin", "rmax", "zmax", "energy"};
    for (int i = 0; i < 4; i++) OK(kdk_system_track(system, quantities[i]));
    return system;
}

TEST_EACH(the_apsides_of_ellipses, 3)
{
    kdk_system *system = ellipses(_i, 2000);
    NEAR(value_of(system, KDK_RMIN, 5, 0), 1, 1e-7);
    NEAR(value_of(system, KDK_ZMAX, 0, 0), sin(0.5), 1e-7);
    ck_assert_double_eq(value_of(system, KDK_ENERGY_DRIFT, 5, 0), 0);
    OK(kdk_system_step(system, 4000));
    for (size_t i = 0; i < ELLIPSES; i++) {
        double e = 0.1 * (double)i;
        NEAR(value_of(system, KDK_RMIN, i, 0), 1 - e, 1e-4);
        NEAR(value_of(system, KDK_RMAX, i, 0), 1 + e, 1e-4);
        NEAR(value_of(system, KDK_ZMAX, i, 0), sqrt(1 - e * e) * sin(0.5), 1e-4);
    }
    kdk_system_destroy(system);
}

TEST_EACH(a_pericentre_between_two_steps_is_found, 2)
{
    kdk_system *system = new_system(1, 2, KDK_FLOAT64, _i ? "relativistic" : "", "verlet", _i ? -1 : 1);
    set_body(system, 0, VALUES(_i ? 2.3 : -2.5, 0.01), VALUES(_i ? 5 : 1, 0));
    OK(kdk_system_track(system, "rmin"));
    OK(kdk_system_step(system, 5));
    NEAR(value_of(system, KDK_RMIN, 0, 0), 0.01, 1e-12);
    OK(kdk_system_track(system, "rmin"));
    ck_assert_double_gt(value_of(system, KDK_RMIN, 0, 0), 2);
    kdk_system_destroy(system);
}

TEST(tracked_energy_is_the_worst_of_all_steps_and_changes_no_bit)
{
    kdk_system *tracked = ellipses(KDK_FLOAT64, 200),
               *plain = new_system(1, 3, KDK_FLOAT64, "kepler", "yoshida4", 2 * M_PI / 200);
    double x[3], v[3], worst = 0;
    OK(kdk_system_get(tracked, KDK_POSITION, 7, 1, x));
    OK(kdk_system_get(tracked, KDK_VELOCITY, 7, 1, v));
    set_body(plain, 0, x, v);
    for (int step = 0; step < 200; step++) {
        OK(kdk_system_step(plain, 1));
        worst = worse(worst, fabs(value_of(plain, KDK_ENERGY, 0, 0) / -0.5 - 1));
    }
    OK(kdk_system_step(tracked, 200));
    NEAR(value_of(tracked, KDK_ENERGY_DRIFT, 7, 0) / worst, 1, 1e-9);
    ck_assert_uint_eq(body_digest(tracked, 7), kdk_system_digest(plain));
    kdk_system_destroy(tracked);
    kdk_system_destroy(plain);
}

TEST_EACH(a_stopped_body_stays_while_the_rest_go_on, backend_count())
{
    kdk_system *system = new_system(5, 1, KDK_FLOAT32, "", "verlet", 0.5);
    OK(kdk_system_set_backend(system, kdk_backend_name(_i)));
    OK(kdk_system_set(system, KDK_POSITION, 0, 5, VALUES(3, 3, 3, 9, 3)));
    OK(kdk_system_set(system, KDK_VELOCITY, 0, 5, VALUES(1, -1, 0.125, 1, 0.2578125)));
    OK(kdk_system_stop_beyond(system, 5));
    OK(kdk_system_stop_within(system, 1.25));
    OK(kdk_system_step_to(system, 7.875));
    const double statuses[] = {KDK_BODY_ESCAPED, KDK_BODY_COLLIDED, KDK_BODY_OK, KDK_BODY_ESCAPED,
                               KDK_BODY_ESCAPED};
    const double times[] = {2, 1.75, 7.875, 0, 2 / 0.2578125}, ends[] = {5, 1.25, 3.984375, 9, 5};
    for (size_t i = 0; i < 5; i++) {
        ck_assert_double_eq(value_of(system, KDK_STATUS, i, 0), statuses[i]);
        NEAR(value_of(system, KDK_TIME, i, 0), times[i], 2e-6);
        NEAR(value_of(system, KDK_POSITION, i, 0), ends[i], 5e-7);
        ck_assert_double_eq(value_of(system, KDK_ENERGY, i, 0),
                            pow(value_of(system, KDK_VELOCITY, i, 0), 2) / 2);
    }

    /* A game reuses the body. */
    set_body(system, 0, VALUES(2), VALUES(1));
    OK(kdk_system_set(system, KDK_STATUS, 0, 3, VALUES(KDK_BODY_OK, KDK_BODY_COLLIDED, KDK_BODY_COLLIDED)));
    OK(kdk_system_step(system, 1));
    ck_assert_double_eq(value_of(system, KDK_POSITION, 0, 0), 2.5);
    NEAR(value_of(system, KDK_TIME, 1, 0), 1.75, 2e-6);
    ck_assert_double_eq(value_of(system, KDK_POSITION, 2, 0), ends[2]);
    kdk_system_destroy(system);
}

TEST_EACH(walls_wrap_or_bounce_however_far_a_body_went, 6)
{
    const bool reflects = _i % 2;
    kdk_system *system = new_system(5, 2, _i / 2, "", "verlet", 1);
    OK(kdk_system_set_walls(system, 0, -1, 3, reflects ? "reflect" : "periodic"));
    const double speeds[] = {0.5, 3.5, -1.5, 13.5, -6.5};
    const double wrapped[] = {0.5, -0.5, 2.5, 1.5, 1.5}, bounced[] = {0.5, 2.5, -0.5, 0.5, 1.5},
                 signs[] = {1, -1, -1, -1, 1};
    for (size_t i = 0; i < 5; i++) set_body(system, i, VALUES(0, 0), VALUES(speeds[i], 7));
    OK(kdk_system_step(system, 1));
    for (size_t i = 0; i < 5; i++) {
        NEAR(value_of(system, KDK_POSITION, i, 0), reflects ? bounced[i] : wrapped[i],
             _i / 2 == KDK_FLOAT64 ? 4e-15 : 2e-6);
        ck_assert_double_eq(value_of(system, KDK_VELOCITY, i, 0), speeds[i] * (reflects ? signs[i] : 1));
        ck_assert_double_eq(value_of(system, KDK_POSITION, i, 1), 7);
    }
    kdk_system_destroy(system);
}

TEST(rounding_never_leaves_a_body_on_the_far_periodic_wall)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "", "verlet", 1);
    OK(kdk_system_set_walls(system, KDK_ALL_AXES, 0, 10, "periodic"));
    set_body(system, 0, VALUES(0), VALUES(-1e-9));
    OK(kdk_system_step(system, 1));
    ck_assert_double_eq(value_of(system, KDK_POSITION, 0, 0), 0);
    kdk_system_destroy(system);
}

TEST(sources_stop_as_other_bodies_do_and_can_be_set_going)
{
    kdk_system *system = new_system(2, 1, KDK_FLOAT64, "", "verlet", 0.5);
    OK(kdk_system_set_column(system, "m", 0, 2, VALUES(1e-30, 0)));
    add_forces(system, "gravity:gm=@m,softening=1");
    OK(kdk_system_set(system, KDK_VELOCITY, 0, 2, VALUES(1, 1)));
    OK(kdk_system_stop_beyond(system, 2));
    OK(kdk_system_set_walls(system, 0, -3, 3, "periodic"));
    OK(kdk_system_step_to(system, 10));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 2, 1e-15);
    NEAR(value_of(system, KDK_POSITION, 1, 0), 2, 1e-15);
    OK(kdk_system_set(system, KDK_STATUS, 0, 1, VALUES(KDK_BODY_OK)));
    OK(kdk_system_set(system, KDK_VELOCITY, 0, 1, VALUES(-1)));
    OK(kdk_system_step(system, 1));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 1.5, 1e-15);
    kdk_system_destroy(system);
}
