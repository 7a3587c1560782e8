/* Massless bodies among sources: adaptive steps, Wisdom–Holman, approaches and collisions. */
#include "support.h"

#define GRAVITY "gravity:gm=@extra"
enum { EARTH = 2, PLANETS = 5 };

static kdk_system *clones(const char *method, double dt)
{
    kdk_system *system = reference_system("encounters", 3, KDK_FLOAT64, GRAVITY, method);
    OK(kdk_system_set_dt(system, dt));
    return system;
}

TEST(clones_pass_the_earth_as_in_the_reference)
{
    reference_table answer = read_reference("encounters.final");
    kdk_system *system = clones("adaptive", 0.001);
    OK(kdk_system_set_tolerance(system, 1e-11, 0));
    OK(kdk_system_track(system, "closest:2"));
    OK(kdk_system_step_to(system, 10));
    ck_assert_double_lt(median_reference_error(system, "encounters"), 1e-7);
    for (size_t i = PLANETS; i < answer.rows; i++) {
        NEAR(output_of(system, "closest", i) / answer.values[8 * i + 6], 1, 1e-5);
        NEAR(output_of(system, "closest_t", i), answer.values[8 * i + 7], 1e-7);
    }
    ck_assert_double_eq(output_of(system, "closest", EARTH), 0);
    free(answer.values);
    kdk_system_destroy(system);
}

/* The first sample is taken while the record of the sources is empty. */
TEST(samples_from_the_very_start_have_the_references_closest_approaches)
{
    reference_table answer = read_reference("encounters.final");
    kdk_system *system = clones("adaptive", 0.001), *sample;
    OK(kdk_system_set_tolerance(system, 1e-11, 0));
    OK(kdk_system_set_end(system, 11, 1));
    OK(kdk_system_track(system, "closest:2"));
    OK(kdk_system_sample(system, 0, &sample));
    OK(kdk_system_sample_again(system, 10, sample));
    for (size_t i = PLANETS; i < answer.rows; i++)
        NEAR(output_of(sample, "closest", i) / answer.values[8 * i + 6], 1, 1e-5);
    NEAR(output_of(sample, "closest", 0), 0.98, 0.01); /* the Earth's perihelion */
    free(answer.values);
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
}

TEST_EACH(a_fixed_step_marks_the_clones_that_it_cannot_follow, 2)
{
    reference_table answer = read_reference("encounters.final");
    kdk_system *system = clones(_i ? "wisdom-holman" : "yoshida4", 0.005);
    OK(kdk_system_step_to(system, 10));
    for (size_t i = 0; i < answer.rows; i++)
        if (i < PLANETS || answer.values[8 * i + 6] < 0.025)
            ck_assert_double_eq(value_of(system, KDK_STATUS, i, 0),
                                i < PLANETS ? KDK_BODY_OK : KDK_BODY_ENCOUNTER);
    free(answer.values);
    kdk_system_destroy(system);
}

/* A Sun at rest and two more bodies, of which the second is a source unless its gm is 0. */
static kdk_system *trio(const char *method, double dt, const double gm[3], const double first[4],
                        const double second[4])
{
    kdk_system *system = new_system(3, 2, KDK_FLOAT64, "", method, dt);
    OK(kdk_system_set_column(system, "extra", 0, 3, gm));
    set_body(system, 1, first, first + 2);
    set_body(system, 2, second, second + 2);
    add_forces(system, GRAVITY);
    return system;
}

TEST_EACH(a_pair_that_the_first_kick_would_part_is_an_encounter, 4)
{
    kdk_system *system =
        trio(_i / 2 ? "yoshida4" : "wisdom-holman", 4, VALUES(2.9591220828559e-4, 3.85e-14, _i % 2 * 1e-15),
             VALUES(2.36, 0, 0, 0.0112), VALUES(2.3600001, 0, 0, 0.0112));
    OK(kdk_system_step_to(system, 400));
    /* Judged by its steps, the pair's source is unresolved, and the Sun feels it. */
    ck_assert_double_eq(value_of(system, KDK_STATUS, 0, 0), _i == 3 ? KDK_BODY_UNRESOLVED : KDK_BODY_OK);
    ck_assert_double_eq(value_of(system, KDK_STATUS, 2, 0), KDK_BODY_ENCOUNTER);
    kdk_system_destroy(system);
}

TEST_EACH(planets_that_pass_slowly_and_far_apart_have_no_encounter, 2)
{
    const double sun = 4 * M_PI * M_PI;
    kdk_system *systems[2];
    for (int i = 0; i < 2; i++) {
        systems[i] = trio(i    ? "adaptive"
                          : _i ? "blanes-moan6"
                               : "wisdom-holman",
                          0.05, VALUES(sun, 1e-5 * sun, 1e-5 * sun), VALUES(1, 0, 0, 2 * M_PI),
                          VALUES(1.3, 0, 0, 2 * M_PI / sqrt(1.3)));
        OK(kdk_system_step_to(systems[i], 20));
    }
    for (size_t body = 1; body < 3; body++) {
        ck_assert_double_eq(value_of(systems[0], KDK_STATUS, body, 0), KDK_BODY_OK);
        NEAR(value_of(systems[0], KDK_POSITION, body, 0), value_of(systems[1], KDK_POSITION, body, 0), 1e-4);
    }
    for (int i = 0; i < 2; i++) kdk_system_destroy(systems[i]);
}

/* At ten times the planet's speed, it is 0.25 from that at both ends of a step, and passes at 0.01 or 0.2. */
TEST_EACH(a_pass_between_two_kicks_is_an_encounter_if_it_is_close, 2)
{
    const double t = 0.225, miss = _i ? 0.2 : 0.01;
    kdk_system *system = trio("wisdom-holman", 0.05, VALUES(1, 3e-6, 0),
                              VALUES(cos(t), -sin(t), sin(t), cos(t)), VALUES(1 + miss, 10 * t, 0, -10));
    OK(kdk_system_step_to(system, 0.5));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 2, 0), _i ? KDK_BODY_OK : KDK_BODY_ENCOUNTER);
    kdk_system_destroy(system);
}

static void count_calls(void *calls, size_t count, int dimension, const double *t, const double *const *x,
                        const double *const *v, double *const *a)
{
    (void)t, (void)x, (void)v;
    ++*(double *)calls;
    for (int axis = 0; axis < dimension; axis++) memset(a[axis], 0, count * sizeof(double));
}

TEST(a_resumed_run_does_not_take_the_sources_from_their_start)
{
    double calls = 0, costs[2];
    kdk_force *counter;
    OK(kdk_force_create(&counter, "counter", 0, count_calls, &calls));
    kdk_system *fresh = trio("adaptive", 0, VALUES(1, 1e-3, 0), VALUES(1, 0, 0, 1), VALUES(4, 0, 0, 0.5)),
               *whole, *resumed;
    OK(kdk_system_attach_force(fresh, counter));
    OK(kdk_system_set_end(fresh, 4010, 1));
    OK(kdk_system_copy(&whole, fresh));
    OK(kdk_system_copy(&resumed, fresh));
    calls = 0;
    OK(kdk_system_step_to_end(whole));
    costs[0] = calls;
    kdk_system *sample;
    OK(kdk_system_sample(resumed, 4000, &sample));
    restart(&resumed, fresh);
    calls = 0;
    OK(kdk_system_step_to_end(resumed));
    costs[1] = calls;
    ck_assert_uint_eq(kdk_system_digest(resumed), kdk_system_digest(whole));
    ck_assert_double_lt(costs[1], 0.03 * costs[0]);

    /* A body that is put back to the start still finds them there. */
    set_body(whole, 2, VALUES(4, 0), VALUES(0, 0.5));
    OK(kdk_system_set(whole, KDK_TIME, 2, 1, VALUES(0)));
    OK(kdk_system_step_to_end(whole));
    NEAR(value_of(whole, KDK_POSITION, 2, 0), value_of(resumed, KDK_POSITION, 2, 0), 1e-4);
    for (int i = 0; i < 4; i++) kdk_system_destroy((kdk_system *[]){fresh, whole, resumed, sample}[i]);
    kdk_force_close(counter);
}

TEST(a_perihelion_that_is_over_within_a_step_is_an_encounter)
{
    kdk_system *system = reference_system("asteroids", 3, KDK_FLOAT64, GRAVITY, "wisdom-holman");
    set_body(system, 3, VALUES(2.4, 0, 0), VALUES(0, 1.15, 0));
    OK(kdk_system_set_dt(system, 0.05));
    OK(kdk_system_step_to(system, 1));
    ck_assert_double_eq(value_of(system, KDK_STATUS, 3, 0), KDK_BODY_ENCOUNTER);
    ck_assert_double_eq(value_of(system, KDK_STATUS, 4, 0), KDK_BODY_OK);
    kdk_system_destroy(system);
}

TEST_EACH(clones_hit_the_earth_if_it_is_large_enough, 2)
{
    const double radius = 0.002;
    reference_table answer = read_reference("encounters.final");
    kdk_system *system = clones(_i ? "wisdom-holman" : "adaptive", 1e-4);
    OK(kdk_system_set_column(system, "radius", EARTH, 1, &radius));
    OK(kdk_system_stop_within_sources(system, "radius"));
    OK(kdk_system_track(system, "closest:2"));
    OK(kdk_system_step_to(system, 10));
    int hits = 0;
    for (size_t i = PLANETS; i < answer.rows; i++) {
        const bool hit = answer.values[8 * i + 6] < radius;
        hits += hit;
        ck_assert_double_eq(output_of(system, "hit", i), hit ? EARTH : -1);
        ck_assert_int_eq(kdk_body_without_doubt((int)value_of(system, KDK_STATUS, i, 0)) == KDK_BODY_COLLIDED,
                         hit);
        NEAR(output_of(system, "closest", i) / fmax(answer.values[8 * i + 6], radius), 1, 1e-4);
    }
    ck_assert_int_gt(hits, 5);
    free(answer.values);
    kdk_system_destroy(system);
}

TEST(a_late_body_feels_the_sources_where_they_are_by_then)
{
    kdk_system *whole = clones("adaptive", 0.001), *late;
    OK(kdk_system_set_tolerance(whole, 1e-12, 0));
    OK(kdk_system_copy(&late, whole));
    OK(kdk_system_step_to(whole, 4));
    double x[3], v[3];
    OK(kdk_system_get(whole, KDK_POSITION, 9, 1, x));
    OK(kdk_system_get(whole, KDK_VELOCITY, 9, 1, v));
    set_body(late, 9, x, v);
    OK(kdk_system_set(late, KDK_TIME, 9, 1, VALUES(4)));
    OK(kdk_system_step_to(whole, 6));
    OK(kdk_system_step_to(late, 6));
    NEAR(value_of(late, KDK_POSITION, 9, 0), value_of(whole, KDK_POSITION, 9, 0), 1e-8);
    OK(kdk_system_set_end(whole, 7, 1));
    OK(kdk_system_set(whole, KDK_POSITION, 0, 1, VALUES(0, 0, 0)));
    OK(kdk_system_set(whole, KDK_TIME, 9, 1, VALUES(5)));
    REFUSED(kdk_system_step_to_end(whole), KDK_ERROR_CONFLICT, "body 9 starts at t = 5");
    kdk_system_destroy(whole);
    kdk_system_destroy(late);
}

TEST(no_body_is_ok_once_two_sources_have_collided)
{
    kdk_system *system = new_system(3, 2, KDK_FLOAT64, "", "adaptive", 0);
    OK(kdk_system_set_column(system, "extra", 0, 3, VALUES(1, 1, 0)));
    OK(kdk_system_set(system, KDK_POSITION, 0, 3, VALUES(-1, 0, 1, 0, 0, 20)));
    add_forces(system, GRAVITY);
    OK(kdk_system_step_to(system, 5));
    for (size_t i = 0; i < 3; i++) {
        ck_assert_double_eq(value_of(system, KDK_STATUS, i, 0), KDK_BODY_UNCONVERGED);
        NEAR(value_of(system, KDK_TIME, i, 0), M_PI / sqrt(2), 1e-6);
    }
    kdk_system_destroy(system);
}

TEST(wisdom_holman_meets_the_reference_in_four_thousand_steps)
{
    kdk_system *system = reference_system("asteroids", 3, KDK_FLOAT64, GRAVITY, "wisdom-holman");
    OK(kdk_system_set_dt(system, 0.025));
    OK(kdk_system_step(system, 4000));
    double *errors = reference_errors(system, "asteroids");
    for (size_t i = 0; i < kdk_system_count(system); i++) ck_assert_double_lt(errors[i], 5e-6);
    free(errors);
    kdk_system_destroy(system);
}

/* The place on a conic at an anomaly, and the time since the pericentre, for gm = q = 1. */
static double on_conic(double e, double anomaly, double x[2])
{
    const double a = fabs(1 / (1 - e)), b = a * sqrt(fabs(1 - e * e));
    if (e == 1) {
        x[0] = 1 - anomaly * anomaly, x[1] = 2 * anomaly;
        return sqrt(2) * (anomaly + anomaly * anomaly * anomaly / 3);
    }
    x[0] = e < 1 ? a * (cos(anomaly) - e) : a * (e - cosh(anomaly));
    x[1] = b * (e < 1 ? sin(anomaly) : sinh(anomaly));
    return a * sqrt(a) * (e < 1 ? anomaly - e * sin(anomaly) : e * sinh(anomaly) - anomaly);
}

TEST_EACH(one_drift_follows_any_conic_for_any_time, 9)
{
    const double e = (double[]){0, 0.1, 0.9, 0.999, 1, 1.001, 1.5, 10, 1000}[_i];
    for (int i = 0; i < 40; i++) {
        double x[2];
        const double anomaly = (i % 2 ? -1 : 1) * pow(1.3, i - (e < 1 ? 22 : 30)),
                     t = on_conic(e, anomaly, x);
        kdk_system *system = lone_body(2, "kepler", "wisdom-holman", t, VALUES(1, 0), VALUES(0, sqrt(1 + e)));
        OK(kdk_system_step(system, 1));
        const double miss =
            hypot(value_of(system, KDK_POSITION, 0, 0) - x[0], value_of(system, KDK_POSITION, 0, 1) - x[1]);
        REQUIRE(miss <= 1e-12 * (hypot(x[0], x[1]) + fabs(t) / fmax(fabs(1 - e), 0.001)),
                "e = %g, anomaly %g: off by %g", e, anomaly, miss);
        kdk_system_destroy(system);
    }
}

/* A uniform field moves all alike, and so changes no orbit. */
TEST(other_forces_are_kicks_that_move_the_star_too)
{
    kdk_system *system =
        reference_system("asteroids", 3, KDK_FLOAT64, "uniform:az=0.002,ay=0 " GRAVITY, "wisdom-holman");
    reference_table answer = read_reference("asteroids.final");
    OK(kdk_system_set_dt(system, 0.025));
    OK(kdk_system_step(system, 4000));
    for (size_t i = 0; i < answer.rows; i++)
        NEAR(value_of(system, KDK_POSITION, i, 2), answer.values[i * answer.columns + 2] + 10, 5e-6);
    free(answer.values);
    kdk_system_destroy(system);
}

TEST_EACH(planets_keep_their_energy_and_one_alone_is_regular, 2)
{
    kdk_system *system = reference_system("asteroids", 3, KDK_FLOAT64, GRAVITY, "wisdom-holman");
    OK(kdk_system_resize(system, 2 + _i));
    OK(kdk_system_set_dt(system, 0.25));
    OK(kdk_system_track(system, "lyapunov"));
    double start, now;
    OK(kdk_system_source_energy(system, &start));
    for (int i = 0; i < 10; i++) {
        OK(kdk_system_step(system, 4000));
        OK(kdk_system_source_energy(system, &now));
        NEAR(now / start, 1, 1e-8);
    }
    if (_i == 0) NEAR(output_of(system, "megno", 1), 2, 0.05);
    kdk_system_destroy(system);
}

TEST(wisdom_holman_refuses_what_is_no_star_with_planets)
{
    kdk_system *system = new_system(2, 3, KDK_FLOAT64, "plummer", "wisdom-holman", 0.1);
    REFUSED(kdk_system_prepare(system), KDK_ERROR_CONFLICT, "gravity or kepler");
    OK(kdk_system_set_column(system, "extra", 0, 2, VALUES(0.001, 1)));
    add_forces(system, GRAVITY);
    REFUSED(kdk_system_prepare(system), KDK_ERROR_CONFLICT, "put the star first");
    OK(kdk_system_set_parameter(system, 1, "softening", 0.1));
    REFUSED(kdk_system_prepare(system), KDK_ERROR_CONFLICT, "softening");
    kdk_system_destroy(system);
}

TEST(a_force_that_changes_between_calls_owes_no_kick)
{
    kdk_system *systems[2];
    for (int i = 0; i < 2; i++) {
        systems[i] = lone_body(2, "kepler uniform:ay=0", i ? "adaptive" : "wisdom-holman", 0.1, VALUES(1, 0),
                               VALUES(0, 1));
        OK(kdk_system_step_to(systems[i], 1));
        OK(kdk_system_set_parameter(systems[i], 1, "ax", 0.01));
        OK(kdk_system_step_to(systems[i], 4));
    }
    NEAR(value_of(systems[0], KDK_POSITION, 0, 0), value_of(systems[1], KDK_POSITION, 0, 0), 1e-6);
    for (int i = 0; i < 2; i++) kdk_system_destroy(systems[i]);
}

TEST_EACH(a_pericentre_far_briefer_than_a_step_is_found, 2)
{
    kdk_system *system = lone_body(2, "kepler", "wisdom-holman", 0.3, VALUES(_i ? 1.99 : 1.1, 0),
                                   VALUES(0, sqrt(_i ? 0.01 / 1.99 : 0.9 / 1.1)));
    OK(kdk_system_track(system, "rmin"));
    OK(kdk_system_step_to(system, 5));
    NEAR(output_of(system, "rmin", 0), _i ? 0.01 : 0.9, 1e-12);
    kdk_system_destroy(system);
}

TEST(a_source_that_closest_may_name_keeps_its_row)
{
    kdk_system *system = clones("adaptive", 0.001);
    OK(kdk_system_track(system, "closest:2"));
    REFUSED(kdk_system_remove(system, 1, (size_t[]){1}, NULL, NULL), KDK_ERROR_CONFLICT,
            "no source can be removed");
    OK(kdk_system_remove(system, 1, (size_t[]){9}, NULL, NULL));
    kdk_system_destroy(system);
}
