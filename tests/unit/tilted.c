/* Forces that are tilted, or stand at a point. */
#include "tabulated.h"

static const double angles[] = {0.7, 2.1, -4.4}; /* node, tilt and spin */

static void tilt(kdk_system *system)
{
    for (int k = 0; k < 3; k++)
        OK(kdk_system_set_parameter(system, 0, (const char *[]){"tilt_node", "tilt", "tilt_spin"}[k],
                                    angles[k]));
}

/* From the law's axes to the bodies': about z, x and z. */
static double *rotated(double *vector)
{
    for (int k = 2; k >= 0; k--) {
        double *plane = vector + k % 2;
        const double x = plane[0], y = plane[1];
        plane[0] = cos(angles[k]) * x - sin(angles[k]) * y;
        plane[1] = sin(angles[k]) * x + cos(angles[k]) * y;
    }
    return vector;
}

/* The centre moves evenly, so that the frame's velocity is tilted too. */
TEST_EACH(a_tilted_force_moves_a_body_as_the_upright_one_moves_its_image, 4)
{
    const char *law = (const char *[]){
        "bar:gm=1,a=2,b=0.8,c=0.25,omega=0.3", "bar:gm=1,a=2,b=0.8,c=0.25,pattern_speed=0.3",
        "drag:linear=0.1,quadratic=0.2,pattern_speed=0.5", "dipole:moment=0.5,pattern_speed=0.1"}[_i];
    kdk_system *upright = new_system(1, 3, KDK_FLOAT64, law, "rk4", 0.01), *tilted;
    OK(kdk_system_copy(&tilted, upright));
    tilt(tilted);
    double x[] = {1, 0, 0.25}, v[] = {0.1, 0.5, 0}, end[] = {0.5, -1, 0.25};
    for (int side = 0; side < 2; side++) {
        kdk_system *system = side ? tilted : upright;
        if (side) rotated(x), rotated(v), rotated(end);
        set_body(system, 0, x, v);
        OK(kdk_system_set_center(
            system, 0,
            DATA(LIST("t", 0, 4), LIST("x", 0, end[0]), LIST("y", 0, end[1]), LIST("z", 0, end[2]))));
        OK(kdk_system_step_to(system, 4));
    }
    OK(kdk_system_get(upright, KDK_POSITION, 0, 1, x));
    rotated(x);
    for (int axis = 0; axis < 3; axis++) NEAR(value_of(tilted, KDK_POSITION, 0, axis), x[axis], 1e-12);
    kdk_system_destroy(upright);
    kdk_system_destroy(tilted);
}

/* The Hessian of a quadratic form is the sum of its axes' outer products. */
TEST(a_tilted_well_at_a_point_has_the_rotated_hessian)
{
    kdk_system *system = new_system(1, 3, KDK_FLOAT64, "", "verlet", 0.01);
    kdk_force *well;
    OK(kdk_force_parse(&well, "potential", "(x^2 + 2*y^2 + 3*z^2) / 2"));
    OK(kdk_system_attach_force(system, well));
    kdk_force_close(well);
    tilt(system);
    OK(kdk_system_set_center(system, 0, DATA(LIST("x", 1), LIST("y", 2), LIST("z", 3))));
    set_body(system, 0, VALUES(2, 2, 3), VALUES(0, 0, 0));
    double found[3][3], axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    OK(kdk_system_get(system, KDK_HESSIAN, 0, 1, found[0]));
    for (int k = 0; k < 3; k++) rotated(axes[k]);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double expected = 0;
            for (int k = 0; k < 3; k++) expected += (k + 1) * axes[k][i] * axes[k][j];
            NEAR(found[i][j], expected, 1e-14);
            if (j == 0) NEAR(value_of(system, KDK_ACCELERATION_FIELD, 0, i), -expected, 1e-14);
        }
    kdk_system_destroy(system);
}

TEST(a_tilted_force_at_a_point_keeps_the_energy_at_any_time)
{
    kdk_system *system = new_system(1, 3, KDK_FLOAT64, "miyamoto-nagai:gm=1,a=1,b=0.3", "adaptive", 0);
    tilt(system);
    OK(kdk_system_set_center(system, 0,
                             DATA(LIST("t", 0, 1), LIST("x", 5, 5), LIST("y", 2, 2), LIST("z", 3, 3))));
    set_body(system, 0, VALUES(6, 2, 3), VALUES(0, 0.4, 0.1));
    ck_assert(!kdk_system_reads_time(system));
    OK(kdk_system_track(system, "energy"));
    OK(kdk_system_step_to(system, 50));
    NEAR(output_of(system, "energy", 0), 0, 1e-8);
    kdk_system_destroy(system);
}

TEST_EACH(no_backend_or_column_changes_a_bit_of_a_tilt, 2)
{
    double first[3 * 70], found[3 * 70], column[70];
    for (int i = 0; i < 70; i++) column[i] = angles[1];
    for (int way = 0; way < 2 * backend_count(); way++) {
        kdk_system *system =
            new_system(70, 3, _i ? KDK_FLOAT64 : KDK_FLOAT32, "galaxy", _i ? "adaptive" : "verlet", 0.125);
        OK(kdk_system_set_backend(system, kdk_backend_name(way / 2)));
        scatter_bodies(system, 5);
        tilt(system);
        OK(kdk_system_set_column(system, "own", 0, 70, column));
        if (way % 2) OK(kdk_system_bind_parameter(system, 0, "tilt", "own"));
        OK(kdk_system_step_to(system, 4));
        OK(kdk_system_get(system, KDK_POSITION, 0, 70, way ? found : first));
        if (way) ck_assert_mem_eq(found, first, sizeof first);
        kdk_system_destroy(system);
    }
}

TEST(what_a_tilt_or_a_point_would_make_wrong_is_refused)
{
    kdk_system *system = new_system(1, 2, KDK_FLOAT64, "kepler", "wisdom-holman", 0.1);
    set_body(system, 0, VALUES(1, 0), VALUES(0, 1));
    REFUSED(kdk_system_set_parameter(system, 0, "tilt", 1), KDK_ERROR_CONFLICT, "dimension 3, not 2");
    REFUSED(kdk_system_set_center(system, 0, DATA(LIST("x", 1))), KDK_ERROR_DATA, "2 axes");
    OK(kdk_system_set_center(system, 0, DATA(LIST("x", 3), LIST("y", 0))));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "center or a tilt");
    kdk_system_destroy(system);

    system = new_system(1, 3, KDK_FLOAT64, "plummer bar:gm=1,a=2,tilt_spin=1", "verlet", 0.1);
    set_body(system, 0, VALUES(1, 0, 0), VALUES(0, 1, 0));
    REFUSED(kdk_system_follow_parameter(system, 0, "tilt", DATA(LIST("t", 0, 1), LIST("i", 0, 1)), "i"),
            KDK_ERROR_CONFLICT, "cannot follow");
    OK(kdk_system_track(system, "jacobi"));
    OK(kdk_system_step(system, 1));
    OK(kdk_system_set_parameter(system, 0, "tilt", 1));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "plummer is no fixed potential");
    OK(kdk_system_set_parameter(system, 1, "tilt", 1));
    REFUSED(kdk_system_get(system, KDK_TURNING_POSITION, 0, 1, (double[3]){0}), KDK_ERROR_CONFLICT,
            "bar is tilted");
    kdk_system_destroy(system);
}
