/* Inputs that once gave a wrong answer marked ok, or lost something, each with its right result. */
#include "support.h"

#include <kickdrift/private.h>
#include <stdio.h>
#include <unistd.h>

static bool warns_of(const kdk_system *system, const char *words)
{
    for (size_t i = 0; kdk_system_warning(system, i); i++)
        if (strstr(kdk_system_warning(system, i), words)) return true;
    return false;
}

#define SILENT(system) REQUIRE(!kdk_system_warning(system, 0), "it warns: %s", kdk_system_warning(system, 0))

/* At the speed of light between turning points at ±√2, so x(10) = 10 − 8√2. */
TEST(the_error_is_measured_against_the_true_speed_under_a_kinetic_rule)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT64, "relativistic spring:omega=1000", "verlet", 0.1);
    set_body(system, 0, VALUES(0), VALUES(1e6));
    OK(kdk_system_set_tolerance(system, 1e-4, 20));
    OK(kdk_system_step_to(system, 10));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_OK);
    NEAR(value_of(system, KDK_POSITION, 0, 0), 10 - 8 * M_SQRT2, 2e-4);
    kdk_system_destroy(system);
}

/* Rounding the rate to float32 may shift y' = 1.1 y by 2⁻²⁴ of its 66 e-foldings, whatever the step. */
TEST(the_rounding_floor_of_a_first_order_system_follows_its_rate)
{
    kdk_system *system = new_system(1, 1, KDK_COMPENSATED, "decay:rate=-1.1", "rk4", 0.05);
    set_body(system, 0, VALUES(1e-14), VALUES(0));
    OK(kdk_system_set_tolerance(system, 1e-3, 0));
    OK(kdk_system_step_to(system, 60));
    ck_assert_double_ge(value_of(system, KDK_ERROR_ESTIMATE, 0, 0), 65.9 * 0x1p-24);
    kdk_system_destroy(system);
}

TEST_EACH(no_body_jumps_through_a_stop, 3 * backend_count())
{
    kdk_system *system = new_system(2, 2, _i % 3, "", "verlet", 1);
    OK(kdk_system_set_backend(system, kdk_backend_name(_i / 3)));
    set_body(system, 0, VALUES(-10.5, 0.1), VALUES(1, 0));
    set_body(system, 1, VALUES(-10.5, 0.31), VALUES(1, 0));
    OK(kdk_system_stop_within(system, 0.3));
    OK(kdk_system_step(system, 20));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_COLLIDED);
    NEAR(value_of(system, KDK_TIME, 0, 0), 10.5 - sqrt(0.08), _i % 3 == KDK_FLOAT64 ? 1e-14 : 1e-6);
    ck_assert_double_eq(value_of(system, KDK_STATUS, 1, 0), KDK_BODY_OK);
    kdk_system_destroy(system);
}

/* Thrown to a height of 1.125 at t = 1.5, and at 1 when the steps end on either side. */
TEST(no_body_peeks_past_the_outer_stop)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT64, "uniform:ax=-1", "verlet", 1);
    set_body(system, 0, VALUES(0), VALUES(1.5));
    OK(kdk_system_stop_beyond(system, 1.1));
    OK(kdk_system_step(system, 3));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    NEAR(value_of(system, KDK_TIME, 0, 0), 1.5 - sqrt(0.05), 1e-14);
    kdk_system_destroy(system);
}

TEST_EACH(a_wall_neither_hides_a_collision_nor_makes_one, 2)
{
    kdk_system *system = new_system(3, 2, KDK_FLOAT64, "", "verlet", 1);
    OK(kdk_system_set_walls(system, KDK_ALL_AXES, -1, 1, _i ? "reflect" : "periodic"));
    OK(kdk_system_stop_within(system, 0.2));
    set_body(system, 0, VALUES(-0.5, 0.1), VALUES(1.75, 0)); /* through the sphere, then the wall */
    set_body(system, 1, VALUES(0.75, 0.1), VALUES(1.75, 0)); /* the other way round */
    set_body(system, 2, VALUES(0.75, 0.1), VALUES(0.5, 0));  /* the wall alone */
    OK(kdk_system_step(system, 1));
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq(value_of(system, KDK_STATUS, i, 0), i < 2 ? KDK_BODY_COLLIDED : KDK_BODY_OK);
    kdk_system_destroy(system);
}

/* With x held at 10, (y, z) spirals out to r² = 102.99 at t = 0.3, and is within 102.83 at 0.25 and 0.375. */
TEST(a_first_order_system_does_not_peek_past_a_stop)
{
    kdk_system *system = new_system(1, 3, KDK_FLOAT64, "lorenz:sigma=0,rho=1,beta=1", "rk4", 0.125);
    set_body(system, 0, VALUES(10, 0, 0), VALUES(0, 0, 0));
    OK(kdk_system_stop_beyond(system, sqrt(102.85)));
    OK(kdk_system_step(system, 3));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    NEAR(value_of(system, KDK_TIME, 0, 0), 0.25365, 0.025); /* a step is a fifth of a turn */
    NEAR(hypot(value_of(system, KDK_POSITION, 0, 1), value_of(system, KDK_POSITION, 0, 2)), sqrt(2.85),
         1e-12);
    kdk_system_destroy(system);
}

static kdk_system *star_and_planet(double speed, double softening)
{
    kdk_system *system = new_system(2, 2, KDK_FLOAT64, "", "verlet", 0.01);
    OK(kdk_system_set_column(system, "gm", 0, 2, VALUES(1, 0.001)));
    OK(kdk_system_set_column(system, "s", 0, 2, VALUES(0.1, softening)));
    add_forces(system, "gravity:gm=@gm,softening=@s");
    set_body(system, 1, VALUES(1, 0), VALUES(0, speed));
    return system;
}

TEST_EACH(a_source_meets_stops_and_walls, 4)
{
    const bool leaves = _i % 2;
    kdk_system *system = star_and_planet(leaves ? 5 : 1, 0.1);
    OK(_i < 2 ? kdk_system_stop_beyond(system, 3) : kdk_system_set_walls(system, 1, -3, 3, "reflect"));
    OK(kdk_system_step_to(system, 5));
    double statuses[2], x[4];
    OK(kdk_system_get(system, KDK_STATUS, 0, 2, statuses));
    OK(kdk_system_get(system, KDK_POSITION, 0, 2, x));
    ck_assert(kdk_body_without_doubt((int)statuses[0]) == KDK_BODY_OK &&
              kdk_body_without_doubt((int)statuses[1]) ==
                  (leaves && _i < 2 ? KDK_BODY_ESCAPED : KDK_BODY_OK));
    ck_assert(fabs(x[3]) <= 3);
    SILENT(system);
    kdk_system_destroy(system);
}

TEST(sources_that_pull_unequally_are_reported_once)
{
    kdk_system *system = star_and_planet(1, 1), *copy;
    OK(kdk_system_prepare(system));
    ck_assert(warns_of(system, "softening of gravity differs"));
    OK(kdk_system_copy(&copy, system));
    OK(kdk_system_step(copy, 1));
    SILENT(copy);
    kdk_system_destroy(copy);
    kdk_system_destroy(system);
}

TEST_EACH(motion_that_float32_swallows_is_marked, 5)
{
    static const struct {
        const char *forces, *method;
        double x, v, dt;
    } cases[] = {
        {"", "verlet", -45, 1.04e-7, 5},           {"", "verlet", -45, 1.04e-7, 60},
        {"uniform:ax=1e-9", "verlet", 1000, 0, 1}, {"drag:linear=1e-8", "symplectic-euler", 0, 1, 1},
        {"decay:rate=1e-8", "rk4", 1, 0, 1},
    };
    for (kdk_precision precision = KDK_FLOAT32; precision <= KDK_COMPENSATED; precision++) {
        kdk_system *system = new_system(300, 1, precision, cases[_i].forces, cases[_i].method, cases[_i].dt);
        for (size_t i = 0; i < 300; i++)
            set_body(system, i, VALUES(cases[_i].x), VALUES(i == 123 || _i > 1 ? cases[_i].v : 0.1));
        OK(kdk_system_step_to(system, 20000 * cases[_i].dt));
        ck_assert_int_eq(value_of(system, KDK_STATUS, 123, 0),
                         precision == KDK_FLOAT32 ? KDK_BODY_UNRESOLVED : KDK_BODY_OK);
        kdk_system_destroy(system);
    }
}

TEST_EACH(ordinary_float32_runs_get_no_mark, 6)
{
    static const char *const forces[] = {"galaxy", "kepler",   "spring",
                                         "",       "pendulum", "uniform:az=-9.8 drag:linear=1"};
    kdk_system *system =
        new_system(500, 3, KDK_FLOAT32, forces[_i], _i == 5 ? "rk4" : "verlet", _i ? 0.001 : 0.5);
    OK(kdk_system_generate(system, _i ? "cloud" : "disc", 1, 0));
    set_body(system, 7, VALUES(1, 0, 0), VALUES(0, _i == 1, 0));
    OK(kdk_system_step(system, 5000));
    OK(kdk_system_mark_shortfalls(system, NAN, 0));
    for (size_t i = 0; i < 500; i++)
        REQUIRE(value_of(system, KDK_STATUS, i, 0) == KDK_BODY_OK, "body %zu", i);
    kdk_system_destroy(system);
}

TEST_EACH(an_energy_of_zero_is_measured_against_its_terms, 6)
{
    static const char *const forces[] = {"kepler", "uniform:ax=-1 spring", "logarithmic:rc=0"};
    kdk_system *system = new_system(1, 2, _i % 2 ? KDK_FLOAT32 : KDK_FLOAT64, forces[_i / 2], "verlet", 0.01);
    /* A parabola; a swing whose two terms vanish together at each return; and a fall from Φ = 0. */
    set_body(system, 0, VALUES(_i < 2 ? 2 : _i < 4 ? -2 : 1, 0), VALUES(0, _i < 2 ? 1 : _i < 4 ? 0 : 1e-3));
    OK(kdk_system_track(system, "energy"));
    OK(kdk_system_step(system, _i < 4 ? 600 : 100));
    ck_assert_double_gt(value_of(system, KDK_ENERGY_DRIFT, 0, 0), 1e-8);
    ck_assert_double_lt(value_of(system, KDK_ENERGY_DRIFT, 0, 0), 2e-3);
    kdk_system_destroy(system);
}

static void copy_file(const char *from, const char *to)
{
    char bytes[4096];
    FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
    REQUIRE(in && out, "cannot copy %s to %s", from, to);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, in));)
        REQUIRE(fwrite(bytes, size, 1, out), "disk");
    fclose(in);
    fclose(out);
}

TEST(a_plugin_that_was_rebuilt_runs_its_new_code)
{
    char folder[] = "/tmp/kickdrift-XXXXXX", path[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/law.so", folder);
    kdk_system *systems[2], *copy;
    for (int i = 0; i < 2; i++) {
        kdk_force *bundled;
        OK(kdk_force_open(&bundled, i ? "kepler" : "spring"));
        copy_file(kdk_force_path(bundled), path);
        kdk_force_close(bundled);
        systems[i] = new_system(1, 1, KDK_FLOAT64, path, "verlet", 1);
        set_body(systems[i], 0, VALUES(2), VALUES(0));
        unlink(path);
    }
    OK(kdk_system_copy(&copy, systems[0]));
    ck_assert_double_eq(value_of(copy, KDK_ACCELERATION_FIELD, 0, 0), -2);
    ck_assert_double_eq(value_of(systems[1], KDK_ACCELERATION_FIELD, 0, 0), -0.25);
    kdk_system_destroy(copy);
    kdk_system_destroy(systems[0]);
    kdk_system_destroy(systems[1]);
    rmdir(folder);
}

TEST(a_stopped_body_holds_nobody_up)
{
    kdk_system *system = new_system(2, 1, KDK_FLOAT64, "", "verlet", 1), *sample;
    OK(kdk_system_set(system, KDK_VELOCITY, 0, 2, VALUES(1, 1)));
    OK(kdk_system_set(system, KDK_DT, 0, 2, VALUES(-10, 0.1)));
    OK(kdk_system_set(system, KDK_STATUS, 0, 1, VALUES(KDK_BODY_ESCAPED)));
    OK(kdk_system_step(system, 5));
    ck_assert_double_eq(kdk_system_time(system), 0.5);
    OK(kdk_system_record_at(system, 2, VALUES(0.6, 0.7), NULL, NULL));
    OK(kdk_system_sample(system, 0.75, &sample));
    OK(kdk_system_step_to(system, 1));
    NEAR(value_of(system, KDK_POSITION, 1, 0), 1, 1e-15);
    ck_assert_double_eq(value_of(system, KDK_TIME, 0, 0), 0);

    OK(kdk_system_set_tolerance(system, 1e-6, 0));
    OK(kdk_system_step_to(system, 2));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), KDK_BODY_ESCAPED);
    OK(kdk_system_set(system, KDK_STATUS, 0, 1, VALUES(KDK_BODY_OK)));
    OK(kdk_system_set_dt(system, 0.5));
    OK(kdk_system_step_to(system, 3));
    NEAR(value_of(system, KDK_POSITION, 0, 0), 1, 1e-15);
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
}

TEST(a_system_without_bodies_needs_no_dt)
{
    kdk_system *system;
    OK(kdk_system_create(&system, 0, 1, KDK_FLOAT32));
    OK(kdk_system_set_column(system, "p", 0, 0, NULL));
    add_forces(system, "spring:omega=@p");
    OK(kdk_system_step(system, 3));
    OK(kdk_system_step_to(system, 1));
    ck_assert_double_eq(kdk_system_time(system), 1);
    kdk_system_destroy(system);
}
