/* What can be tracked about an orbit, against answers from outside. */
#include "support.h"

/* e = 0.5 and a period of 2π, from the pericentre or the apocentre. */
static kdk_system *ellipse(const char *method, double dt, bool is_far)
{
    return lone_body(2, "kepler", method, dt, VALUES(is_far ? 1.5 : 0.5, 0),
                     VALUES(0, is_far ? sqrt(3) / 3 : sqrt(3)));
}

TEST_EACH(an_ellipse_has_its_eccentricity_and_its_pericentres, 4)
{
    const double direction = _i & 2 ? -1 : 1;
    kdk_system *system = ellipse(_i & 1 ? "adaptive" : "yoshida6", direction * 0.01, true);
    OK(kdk_system_track(system, "eccentricity"));
    OK(kdk_system_track(system, "pericenters"));
    OK(kdk_system_step_to(system, direction * 2));
    ck_assert_double_eq(output_of(system, "pericenters", 0), 0);
    NEAR(output_of(system, "rmin_t", 0), direction * 2, 1e-15);
    OK(kdk_system_step_to(system, direction * 5));
    NEAR(output_of(system, "rmin_t", 0), direction * M_PI, 1e-6);
    OK(kdk_system_step_to(system, direction * 30));
    ck_assert_double_eq(output_of(system, "pericenters", 0), 5);
    NEAR(output_of(system, "eccentricity", 0), 0.5, 1e-7);
    kdk_system_destroy(system);
}

TEST_EACH(a_bar_keeps_jacobis_integral_and_a_coarse_step_does_not, 3)
{
    kdk_system *system =
        reference_system("bar", 3, KDK_FLOAT64, "galaxy bar:gm=0.045,a=4,b=0.8,c=0.25,omega=0.04",
                         (const char *[]){"adaptive", "blanes-moan6", "verlet"}[_i]);
    OK(_i ? kdk_system_set_dt(system, 0.125) : kdk_system_set_tolerance(system, 1e-12, 0));
    OK(kdk_system_track(system, "jacobi"));
    OK(kdk_system_step_to(system, 1000));
    double worst = 0;
    for (size_t i = 0; i < kdk_system_count(system); i++)
        worst = worse(worst, output_of(system, "jacobi", i));
    ck_assert_msg(_i == 2 ? worst > 1e-6 : worst > 0 && worst < 1e-9, "the worst drift is %g", worst);
    add_forces(system, "plummer:pattern_speed=1");
    REFUSED(kdk_system_prepare(system), KDK_ERROR_CONFLICT, "one constant pattern speed");
    kdk_system_destroy(system);
}

/* Sprott 2003, Chaos and Time-Series Analysis, gives 0.9056. */
TEST_EACH(lorenzs_exponent_is_the_published_one, 4)
{
    enum { BODIES = 16 };
    kdk_system *system = new_system(BODIES, 3, _i < 3 ? (kdk_precision)_i : KDK_FLOAT64, "lorenz",
                                    _i < 3 ? "rk4" : "adaptive", 0.01);
    scatter_bodies(system, 3);
    OK(kdk_system_step_to(system, 50));
    OK(kdk_system_track(system, "lyapunov"));
    OK(kdk_system_step_to(system, 550));
    double mean = 0;
    for (size_t i = 0; i < BODIES; i++) mean += output_of(system, "lyapunov", i) / BODIES;
    NEAR(mean, 0.9056, 0.01);
    NEAR(output_of(system, "megno", 0), 0.9056 * 500 / 2, 20);
    kdk_system_destroy(system);
}

TEST_EACH(megno_is_two_for_an_ellipse, 3)
{
    kdk_system *system = ellipse((const char *[]){"adaptive", "verlet", "wisdom-holman"}[_i], 0.03, false);
    OK(kdk_system_track(system, "lyapunov"));
    for (int call = 1; call <= 100; call++) OK(kdk_system_step_to(system, 20 * call));
    NEAR(output_of(system, "megno", 0), 2, 0.05);
    NEAR(output_of(system, "lyapunov", 0), 0, 0.005);
    kdk_system_destroy(system);
}

/* x'' = x − x³, at rest on its hilltop and in its valley. */
TEST_EACH(a_body_at_rest_has_the_exponent_of_its_curvature, 2)
{
    kdk_system *system = lone_body(1, "duffing", "rk4", 0.01, VALUES(_i), VALUES(0));
    OK(kdk_system_track(system, "lyapunov"));
    OK(kdk_system_step_to(system, 100));
    NEAR(output_of(system, "lyapunov", 0), !_i, 0.02);
    kdk_system_destroy(system);
}
