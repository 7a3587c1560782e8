/* Wrong arguments and settings get a message that names the cause, and change nothing. */
#include "support.h"

#include <locale.h>
#include <stdio.h>

TEST(names_and_values)
{
    kdk_system *system = new_system(2, 2, KDK_FLOAT32, "nfw", "verlet", 0.1), *other;
    double values[8] = {0};
    const kdk_status wrong = KDK_ERROR_ARGUMENT;
    REFUSED(kdk_system_create(&other, 1, 65, KDK_FLOAT32), wrong, "1 to 64");
    REFUSED(kdk_system_create(&other, 1, 1, 9), wrong, "precision");
    REFUSED(kdk_system_create(&other, (size_t)1 << 44, 3, KDK_FLOAT32), KDK_ERROR_MEMORY, "GB of memory");
    REFUSED(kdk_system_create(&other, SIZE_MAX, 64, KDK_FLOAT64), KDK_ERROR_MEMORY, "GB of memory");
    REFUSED(kdk_precision_parse("half", &(kdk_precision){0}), wrong, "float32, compensated, float64");
    REFUSED(kdk_system_add_force(system, "keplr"), wrong, "j2, kepler, logarithmic");
    REFUSED(kdk_system_set_parameter(system, 0, "mass", 1), wrong, "choose from gm, rs");
    REFUSED(kdk_system_set_parameter(system, 0, "rs", 0), wrong, "must be above 0");
    REFUSED(kdk_system_set_parameter(system, 0, "gm", INFINITY), wrong, "finite");
    REFUSED(kdk_system_set_parameter(system, 1, "gm", 1), wrong, "no force number 1");
    REFUSED(kdk_system_bind_parameter(system, 0, "gm", "mass"), wrong, "no column 'mass'");
    REFUSED(kdk_system_set_backend(system, "sse"), wrong, "auto, scalar");
    REFUSED(kdk_system_set_backend(system, strcmp(kdk_system_backend(system), "neon") ? "neon" : "avx2"),
            KDK_ERROR_BACKEND, "this CPU");
    REFUSED(kdk_system_set_threads(system, -1), wrong, "threads");
    REFUSED(kdk_system_set_dt(system, 0), wrong, "not zero");
    REFUSED(kdk_system_set(system, KDK_DT, 0, 2, VALUES(1, NAN)), wrong, "finite");
    REFUSED(kdk_system_set_time(system, INFINITY), wrong, "finite");
    REFUSED(kdk_system_step(system, -1), wrong, "negative dt");
    REFUSED(kdk_system_step(system, INT64_MAX), wrong, "2^53");
    REFUSED(kdk_system_record(system, 1, 0, NULL, NULL, NULL), wrong, "every 1 or more");
    REFUSED(kdk_system_get(system, KDK_POSITION, 1, 2, values), wrong, "more than the system's 2");
    REFUSED(kdk_system_get(system, KDK_POSITION, 1, SIZE_MAX, values), wrong, "more than");
    REFUSED(kdk_system_get(system, 99, 0, 1, values), wrong, "no field 99");
    REFUSED(kdk_system_set(system, KDK_ENERGY, 0, 1, values), wrong, "cannot be set");
    REFUSED(kdk_system_set(system, KDK_STATUS, 0, 1, VALUES(KDK_BODY_NONFINITE)), wrong, "no status");
    REFUSED(kdk_system_get(system, KDK_RMIN, 0, 1, values), KDK_ERROR_CONFLICT, "not being tracked");
    REFUSED(kdk_system_get(system, KDK_ERROR_ESTIMATE, 0, 1, values), KDK_ERROR_CONFLICT, "tolerance");
    REFUSED(kdk_system_source_energy(system, values), KDK_ERROR_CONFLICT, "between bodies");
    REFUSED(kdk_system_generate(system, "ring", 1, 0), wrong, "disc, cloud");
    REFUSED(kdk_system_generate(system, "disc", 1, 0), KDK_ERROR_CONFLICT, "3 components");
    REFUSED(kdk_system_track(system, "speed"), wrong, "rmin, rmax, zmax, eccentricity");
    REFUSED(kdk_system_track(system, "zmax"), KDK_ERROR_CONFLICT, "no z axis");
    REFUSED(kdk_system_stop_beyond(system, -1), wrong, "positive");
    REFUSED(kdk_system_configure(system, "stop_beyond", 0, NULL), wrong, "positive");
    REFUSED(kdk_system_configure(system, "stop_beyond", 0, "2"), wrong, "takes a number");
    REFUSED(kdk_system_configure(system, "max_steps", 2.5, NULL), wrong, "whole number");
    REFUSED(kdk_system_configure(system, "frame", 0, "inert"), wrong, "inertial, turning");
    REFUSED(kdk_system_configure(system, "elements", 0, NULL), wrong, "turned on");
    REFUSED(kdk_system_configure(system, "bounce", 1, NULL), wrong, "restitution");
    REFUSED(kdk_system_stop_beyond(system, 1e30), KDK_ERROR_RANGE, "rescale");
    REFUSED(kdk_system_set_walls(system, 0, 1, 1, "reflect"), wrong, "first below the second");
    REFUSED(kdk_system_set_walls(system, 2, 0, 1, "reflect"), wrong, "no axis 2");
    REFUSED(kdk_system_set_walls(system, 0, 0, 1, "sticky"), wrong, "periodic, reflect");
    REFUSED(kdk_system_set_tolerance(system, 1e-3, 0), KDK_ERROR_CONFLICT, "compensated or float64");
    REFUSED(kdk_system_set_tolerance(system, -1, 0), wrong, "between 0 and 1");
    REFUSED(kdk_system_set_tolerance(system, 1e-3, 1), wrong, "halvings");
    REFUSED(kdk_system_restore(system, 0, 1, memset(values, 0xff, sizeof values)), wrong, "damaged");

    other = new_system(2, 2, KDK_FLOAT32, "nfw", "verlet", 0.1);
    for (int i = 0; i < 2; i++) {
        scatter_bodies(i ? system : other, 1);
        OK(kdk_system_step(i ? system : other, 10));
    }
    ck_assert_uint_eq(kdk_system_digest(system), kdk_system_digest(other));
    kdk_system_destroy(system);
    kdk_system_destroy(other);
}

TEST(null_arguments)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "kepler", "verlet", 1);
    kdk_force *force;
    double value = 0;
    const kdk_status statuses[] = {kdk_precision_parse(NULL, &(kdk_precision){0}),
                                   kdk_precision_parse("float32", NULL),
                                   kdk_force_open(NULL, "kepler"),
                                   kdk_force_open(&force, NULL),
                                   kdk_force_adopt(&force, NULL),
                                   kdk_force_create(&force, "f", 0, NULL, NULL),
                                   kdk_force_check_value(NULL, "gm", 1),
                                   kdk_force_list(NULL, NULL),
                                   kdk_system_create(NULL, 1, 1, 0),
                                   kdk_system_copy(NULL, system),
                                   kdk_system_set(NULL, 0, 0, 1, &value),
                                   kdk_system_set(system, 0, 0, 1, NULL),
                                   kdk_system_get(NULL, 0, 0, 1, &value),
                                   kdk_system_generate(NULL, "disc", 0, 0),
                                   kdk_system_generate(system, NULL, 0, 0),
                                   kdk_system_set_column(system, NULL, 0, 1, &value),
                                   kdk_system_set_column(NULL, "c", 0, 1, &value),
                                   kdk_system_get_column(system, NULL, 0, 1, &value),
                                   kdk_system_add_force(NULL, "kepler"),
                                   kdk_system_add_force(system, NULL),
                                   kdk_system_attach_force(system, NULL),
                                   kdk_system_set_parameter(NULL, 0, "gm", 1),
                                   kdk_system_set_parameter(system, 0, NULL, 1),
                                   kdk_system_bind_parameter(system, 0, "gm", NULL),
                                   kdk_system_set_method(system, NULL),
                                   kdk_system_set_backend(NULL, "auto"),
                                   kdk_system_set_backend(system, NULL),
                                   kdk_system_set_threads(NULL, 1),
                                   kdk_system_set_time(NULL, 0),
                                   kdk_system_set_dt(NULL, 1),
                                   kdk_system_track(NULL, "rmin"),
                                   kdk_system_stop_within(NULL, 1),
                                   kdk_system_set_walls(NULL, 0, 0, 1, "reflect"),
                                   kdk_system_set_tolerance(NULL, 0, 0),
                                   kdk_system_prepare(NULL),
                                   kdk_system_check_range(NULL),
                                   kdk_system_step(NULL, 1),
                                   kdk_system_step_to(NULL, 1),
                                   kdk_system_sample(system, 1, NULL),
                                   kdk_system_record_size(system, 1, NULL),
                                   kdk_system_record(NULL, 1, 1, NULL, NULL, NULL),
                                   kdk_system_record_at(system, 1, NULL, NULL, NULL),
                                   kdk_system_source_energy(system, NULL),
                                   kdk_system_digest_part(system, 0, 1, 0, NULL),
                                   kdk_system_save(system, 0, 1, NULL),
                                   kdk_system_restore(NULL, 0, 0, NULL)};
    for (int i = 0; i < COUNT(statuses); i++)
        ck_assert_msg(statuses[i] == KDK_ERROR_ARGUMENT, "call %d gave %d", i, statuses[i]);

    kdk_system_destroy(NULL), kdk_force_close(NULL), kdk_system_cancel(NULL),
        kdk_system_observe(NULL, NULL, NULL);
    ck_assert(!kdk_system_count(NULL) && !kdk_system_dimension(NULL) && !kdk_system_precision(NULL) &&
              !kdk_system_steps(NULL) && !kdk_system_digest(NULL) && !kdk_system_method(NULL) &&
              !kdk_system_backend(NULL) && !kdk_system_force_backend(NULL, 0) && !kdk_system_threads(NULL) &&
              !kdk_system_saved_size(NULL) && !kdk_system_is_first_order(NULL) &&
              !kdk_system_conserves_energy(NULL) && !kdk_system_view(NULL, 0, 0) &&
              !kdk_system_view(system, 0, 1) && !kdk_force_describe(NULL) && !kdk_force_parameter(NULL, 0) &&
              !kdk_force_path(NULL) && kdk_system_body_steps(NULL) == 0 && isnan(kdk_system_time(NULL)));
    kdk_system_destroy(system);
}

enum { TRACK_R = 1, TRACK_E = 2, STOP = 4, BOX = 8, TOLERANCE = 16, OWN_DT = 32 };

static const struct {
    const char *forces, *method;
    int options;
    const char *words;
} clashes[] = {
    {"drag", "verlet", 0,
     "reads the velocity; choose from symplectic-euler, symplectic-euler-drift-first, euler, rk4"},
    {"dipole", "verlet", 0, "choose from boris, euler, rk4"},
    {"dipole drag", "boris", 0, "choose from euler, rk4"},
    {"lorenz", "verlet", 0, "first-order system; choose from euler, rk4"},
    {"relativistic", "blanes-moan6", 0, "kinetic rule"},
    {"gravity", "verlet", 0, "needs a value or a column for gm"},
    {"gravity:gm=1", "verlet", OWN_DT, "share one dt"},
    {"gravity:gm=1", "verlet", TOLERANCE, "force between bodies"},
    {"gravity:gm=1", "verlet", TRACK_E, "gravity does not conserve"},
    {"bar", "verlet", TRACK_E, "bar does not conserve"},
    {"drag", "rk4", TRACK_E, "drag has no potential"},
    {"lorenz", "rk4", TRACK_R, "needs velocities"},
    {"lorenz", "rk4", BOX, "reflecting wall"},
    {"", "verlet", TOLERANCE | STOP, "stops"},
    {"", "verlet", TOLERANCE | BOX, "walls"},
};

TEST_EACH(settings_that_do_not_fit, COUNT(clashes))
{
    kdk_system *system = new_system(2, 3, KDK_FLOAT64, clashes[_i].forces, clashes[_i].method, 1);
    if (clashes[_i].options & TRACK_R) OK(kdk_system_track(system, "rmin"));
    if (clashes[_i].options & TRACK_E) OK(kdk_system_track(system, "energy"));
    if (clashes[_i].options & STOP) OK(kdk_system_stop_beyond(system, 1));
    if (clashes[_i].options & BOX) OK(kdk_system_set_walls(system, KDK_ALL_AXES, 0, 1, "reflect"));
    if (clashes[_i].options & TOLERANCE) OK(kdk_system_set_tolerance(system, 1e-3, 0));
    if (clashes[_i].options & OWN_DT) OK(kdk_system_set(system, KDK_DT, 0, 2, VALUES(1, 2)));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, clashes[_i].words);
    ck_assert_int_eq(kdk_system_steps(system), 0);
    kdk_system_destroy(system);
}

TEST_EACH(laws_that_do_not_fit, 5)
{
    static const struct {
        int dimension;
        const char *first, *second, *words;
    } pairs[] = {
        {4, "", "kepler", "kepler serves dimensions 1 to 3"},
        {3, "", "henon-heiles", "henon-heiles needs dimension 2"},
        {3, "lorenz", "kepler", "lorenz and kepler cannot be combined"},
        {3, "relativistic", "relativistic", "one kinetic rule"},
        {3, "gravity", "gravity", "one force between bodies"},
    };
    kdk_system *system = new_system(1, pairs[_i].dimension, KDK_FLOAT32, pairs[_i].first, "rk4", 1);
    REFUSED(kdk_system_add_force(system, pairs[_i].second), KDK_ERROR_CONFLICT, pairs[_i].words);
    kdk_system_destroy(system);
}

TEST(what_is_missing_or_out_of_reach)
{
    kdk_system *system, *sample;
    OK(kdk_system_create(&system, 3, 1, KDK_COMPENSATED));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "or else a dt");
    OK(kdk_system_set_method(system, "verlet"));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "dt has not been set");
    OK(kdk_system_set(system, KDK_DT, 0, 1, VALUES(1)));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "for body 1");
    OK(kdk_system_set_dt(system, 1));
    OK(kdk_system_set_column(system, "size", 0, 3, VALUES(1, 2, -3)));
    add_forces(system, "plummer:b=@size");
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_ARGUMENT, "-3 for body 2 in the column 'size'");
    REFUSED(kdk_system_get(system, KDK_ENERGY, 2, 1, &(double){0}), KDK_ERROR_ARGUMENT, "for body 2");
    REFUSED(kdk_system_set_tolerance(system, 1e-6, 0), KDK_ERROR_CONFLICT, "use the precision float64");
    OK(kdk_system_set_tolerance(system, 1e-5, 0));
    REFUSED(kdk_system_sample(system, 1, &sample), KDK_ERROR_CONFLICT, "samples");
    OK(kdk_system_stop_beyond(system, 1));
    REFUSED(kdk_system_stop_within(system, 2), KDK_ERROR_CONFLICT, "nowhere to move");
    add_forces(system, "drag");
    REFUSED(kdk_system_get(system, KDK_ENERGY, 0, 1, &(double){0}), KDK_ERROR_CONFLICT,
            "drag has no potential");
    kdk_system_destroy(system);
}

/* The build makes the locale, where it can. CI may not do without it. */
TEST_EACH(a_half_is_written_with_a_point_in_any_locale, getenv("LOCPATH") || getenv("CI"))
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT32, "nfw", "verlet", 1);
    REQUIRE(setlocale(LC_NUMERIC, "de_DE.UTF-8"), "there is no de_DE locale; on Debian, install locales");
    REFUSED(kdk_system_set_parameter(system, 0, "rs", -0.5), KDK_ERROR_ARGUMENT, "-0.5");
    char hosts[8];
    snprintf(hosts, sizeof hosts, "%.1f", 0.5);
    ck_assert_str_eq(hosts, "0,5");
    kdk_system_destroy(system);
}
