/* Each bundled law against a value worked out another way. `kickdrift check` ties accelerations to
 * potentials. */
#include "support.h"

static double field_at(const char *force, kdk_precision precision, kdk_field field, const double *x,
                       const double *v, int axis)
{
    kdk_system *system = new_system(1, strcmp(force, "henon-heiles") ? 3 : 2, precision, force, "rk4", 1);
    set_body(system, 0, x, v);
    OK(kdk_system_set_time(system, 0.5));
    double value = value_of(system, field, 0, axis);
    kdk_system_destroy(system);
    return value;
}

/* The needle as the sum of small Miyamoto–Nagai masses along it, by Simpson's rule. */
static double needle_potential(double along, double across, double z)
{
    enum { PIECES = 2000 };
    double sum = 0, height = 0.25 + hypot(z, 0.125);
    for (int i = 0; i <= PIECES; i++)
        sum += (i % PIECES == 0 ? 1
                : i % 2         ? 4
                                : 2) /
               hypot(hypot(along - 2 * (2.0 * i / PIECES - 1), across), height);
    return -3 * sum / (3 * PIECES);
}

TEST(values_at_a_point)
{
    const double x[] = {2, 3, 6}, v[] = {0.3, -0.4, 1.2}, r = 7, speed = 1.3;
    const struct {
        const char *force;
        kdk_field field;
        int axis;
        double expected;
    } cases[] = {
        {"uniform:ay=-2", KDK_POTENTIAL_ENERGY, 0, 6},
        {"spring:omega=3", KDK_ACCELERATION_FIELD, 2, -54},
        {"kepler:gm=49", KDK_ACCELERATION_FIELD, 0, -2 / r},
        {"pendulum:omega=2", KDK_ACCELERATION_FIELD, 1, -4 * sin(3)},
        {"drag:linear=0.5,quadratic=2", KDK_ACCELERATION_FIELD, 1, (0.5 + 2 * speed) * 0.4},
        {"miyamoto-nagai:gm=2,a=1,b=8", KDK_POTENTIAL_ENERGY, 0, -2 / sqrt(13 + 121)},
        {"hernquist:gm=5,c=3", KDK_ACCELERATION_FIELD, 2, -0.05 * 6 / r},
        {"nfw:gm=2,rs=3", KDK_POTENTIAL_ENERGY, 0, -2 * log1p(r / 3) / r},
        {"plummer:gm=5,b=24", KDK_ACCELERATION_FIELD, 1, -15 / pow(25, 3)},
        {"isochrone:gm=7,b=24", KDK_POTENTIAL_ENERGY, 0, -1.0 / 7},
        {"logarithmic:v0=2,rc=1,qy=0.5,qz=3", KDK_POTENTIAL_ENERGY, 0, 2 * log(45)},
        {"bar:gm=3,a=2,omega=0.8,angle=0.3", KDK_POTENTIAL_ENERGY, 0,
         needle_potential(2 * cos(0.7) + 3 * sin(0.7), 3 * cos(0.7) - 2 * sin(0.7), 6)},
        {"henon-heiles", KDK_POTENTIAL_ENERGY, 0, 6.5 + 12 - 9},
        {"duffing:delta=2,gamma=3,omega=4", KDK_ACCELERATION_FIELD, 0, 2 - 8 - 0.6 + 3 * cos(2)},
        {"electromagnetic:qm=2,ex=1,by=3,bz=5", KDK_ACCELERATION_FIELD, 0, 2 * (1 - 0.4 * 5 - 1.2 * 3)},
        {"dipole:qm=2,moment=3", KDK_ACCELERATION_FIELD, 2, 6 * (0.3 * 54 + 0.4 * 36) / pow(r, 5)},
        {"relativistic:c=2", KDK_RATE_FIELD, 2, 1.2 / hypot(1, speed / 2)},
        {"relativistic:c=2", KDK_ENERGY, 0, 4 * (hypot(1, speed / 2) - 1)},
        {"lorenz", KDK_RATE_FIELD, 1, 2 * 22 - 3},
        {"decay:rate=4", KDK_RATE_FIELD, 2, -24},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        double found = field_at(cases[i].force, KDK_FLOAT64, cases[i].field, x, v, cases[i].axis);
        ck_assert_msg(fabs(found / cases[i].expected - 1) < 1e-13, "%s gives %.17g, not %.17g",
                      cases[i].force, found, cases[i].expected);
    }
}

/* ln(1 + u) − u/(1 + u), by its series where the two cancel. */
static double nfw_mass(double u)
{
    if (u > 0.5) return log1p(u) - u / (1 + u);
    double sum = 0;
    for (int n = 60; n >= 2; n--) sum = (1 - 1.0 / n) - u * sum;
    return u * u * sum;
}

TEST_EACH(the_centre_and_the_axis_are_finite_and_accurate, 2)
{
    const kdk_precision precision = _i ? KDK_FLOAT64 : KDK_FLOAT32;
    const double bound = _i ? 4e-15 : 1e-6, *zero = VALUES(0, 0, 0);
    static const char *const forces[] = {"nfw", "hernquist", "galaxy", "mwpotential2014", "miyamoto-nagai"};
    for (int i = 0; i < 3 * COUNT(forces); i++) {
        ck_assert_double_eq(field_at(forces[i / 3], precision, KDK_ACCELERATION_FIELD, zero, zero, i % 3), 0);
        ck_assert(isfinite(field_at(forces[i / 3], precision, KDK_POTENTIAL_ENERGY, zero, zero, 0)));
    }
    for (int step = 0; step < 300; step++) {
        double z = (float)(1e-6 * pow(1.08, step)), *on_axis = (double[]){0, 0, z}, s = hypot(z, 0.28);
        double galaxy = 0.306 * z / (s * (3 + s) * (3 + s)) + 0.0225 / ((z + 1) * (z + 1)) +
                        2.43 * nfw_mass(z / 15.62) / (z * z);
        NEAR(field_at("nfw", precision, KDK_ACCELERATION_FIELD, on_axis, zero, 2) * z * z / nfw_mass(z), -1,
             bound);
        NEAR(field_at("hernquist", precision, KDK_ACCELERATION_FIELD, on_axis, zero, 2) * (z + 1) * (z + 1),
             -1, bound);
        NEAR(field_at("galaxy", precision, KDK_ACCELERATION_FIELD, on_axis, zero, 2) / galaxy, -1, bound);
    }
}

TEST_EACH(the_milky_way_bulge_has_its_enclosed_mass, 2)
{
    for (int step = 1; step < 60; step++) {
        double r = step / 8.0, term = pow(r, 1.2) * exp(-r * r) / tgamma(1.6), enclosed = 0;
        for (int n = 1; n < 300; term *= r * r / (0.6 + n++)) enclosed += term;
        double a = field_at("mwpotential2014:disc_gm=0,halo_gm=0,bulge_gm=1,bulge_rc=1",
                            _i ? KDK_FLOAT64 : KDK_FLOAT32, KDK_ACCELERATION_FIELD, VALUES(r, 0, 0),
                            VALUES(0, 0, 0), 0);
        NEAR(-a * r * r / enclosed, 1, _i ? 1e-14 : 1e-6);
    }
    NEAR(
        field_at("mwpotential2014", KDK_FLOAT64, KDK_ACCELERATION_FIELD, VALUES(1, 0, 0), VALUES(0, 0, 0), 0),
        -1, 1e-14);
}

TEST(an_oblate_planet_turns_the_node_at_the_textbook_rate)
{
    const double tilt = 0.5, end = 200 * M_PI, rate = -1.5 * 1e-3 * 0.25 * cos(tilt);
    kdk_system *system = new_system(1, 3, KDK_FLOAT64, "j2:j2=1e-3,radius=0.5", "blanes-moan6", 0.2);
    set_body(system, 0, VALUES(1, 0, 0), VALUES(0, cos(tilt), sin(tilt)));
    OK(kdk_system_step_to(system, end));
    double x[3], v[3];
    OK(kdk_system_get(system, KDK_POSITION, 0, 1, x));
    OK(kdk_system_get(system, KDK_VELOCITY, 0, 1, v));
    NEAR(atan2(x[1] * v[2] - x[2] * v[1], x[0] * v[2] - x[2] * v[0]) / (rate * end), 1, 0.005);
    kdk_system_destroy(system);
}

TEST(a_constant_force_gives_hyperbolic_motion)
{
    kdk_system *system = new_system(1, 1, KDK_FLOAT64, "relativistic uniform:ax=1", "yoshida6", 0.01);
    OK(kdk_system_step_to(system, 10));
    NEAR(value_of(system, KDK_POSITION, 0, 0), sqrt(101) - 1, 1e-11);
    NEAR(value_of(system, KDK_ENERGY, 0, 0), 0, 1e-11);
    kdk_system_destroy(system);
}

/* A gyration at 1/γ of the frequency, and the hyperbolic motion along parallel fields, in which the phase is
 * the proper time. Landau & Lifshitz, The Classical Theory of Fields, section 22. */
TEST_EACH(a_fast_charge_turns_more_slowly, 6)
{
    static const char *const methods[] = {"adaptive", "rk4", "boris"};
    kdk_system *system =
        lone_body(3, _i < 3 ? "relativistic electromagnetic:bz=1" : "electromagnetic:bz=1,ez=1 relativistic",
                  methods[_i % 3], 1e-3, VALUES(0, 0, 0), VALUES(1, 0, 0));
    OK(kdk_system_step_to(system, 5));
    const double phase = _i < 3 ? 5 / sqrt(2) : asinh(5 / sqrt(2)), bound = _i % 3 == 2 ? 1e-6 : 1e-8;
    NEAR(value_of(system, KDK_POSITION, 0, 0), sin(phase), bound);
    NEAR(value_of(system, KDK_POSITION, 0, 1), cos(phase) - 1, bound);
    NEAR(value_of(system, KDK_POSITION, 0, 2), _i < 3 ? 0 : sqrt(27) - sqrt(2), bound);
    kdk_system_destroy(system);
}

/* At one γ, it is a slow charge of γ times the mass. */
TEST(boris_keeps_the_energy_of_a_fast_charge_in_a_dipole)
{
    const double gamma = sqrt(1 + 0.05 / 0.01);
    kdk_system *fast = lone_body(3, "relativistic:c=0.1 dipole:moment=9", "boris", 0.001, VALUES(1, 0, 0),
                                 VALUES(0.1, 0, 0.2));
    kdk_system *slow = lone_body(3, "dipole:moment=9", "adaptive", 0, VALUES(1, 0, 0), VALUES(0.1, 0, 0.2));
    OK(kdk_system_step_to(fast, 10));
    OK(kdk_system_step_to(slow, 10 / gamma));
    NEAR(value_of(fast, KDK_ENERGY, 0, 0), 0.01 * (gamma - 1), 1e-14);
    for (int axis = 0; axis < 3; axis++)
        NEAR(value_of(fast, KDK_POSITION, 0, axis), value_of(slow, KDK_POSITION, 0, axis), 1e-5);
    kdk_system_destroy(fast);
    kdk_system_destroy(slow);
}

TEST(gravity_sums_its_sources_and_skips_only_the_body_itself)
{
    kdk_system *system = new_system(4, 1, KDK_FLOAT64, "", "verlet", 1);
    OK(kdk_system_set(system, KDK_POSITION, 0, 4, VALUES(0, 4, 4, -4)));
    OK(kdk_system_set_column(system, "m", 0, 4, VALUES(0, 125, 250, 0)));
    add_forces(system, "gravity:gm=@m,softening=3");
    NEAR(value_of(system, KDK_ACCELERATION_FIELD, 0, 0), 12, 1e-14);
    NEAR(value_of(system, KDK_POTENTIAL_ENERGY, 1, 0), -250.0 / 3, 1e-13);
    NEAR(value_of(system, KDK_POTENTIAL_ENERGY, 3, 0), -375 / hypot(8, 3), 1e-13);
    double total;
    OK(kdk_system_source_energy(system, &total));
    NEAR(total, -125 * 250.0 / 3, 1e-10);
    kdk_system_destroy(system);
}

TEST(many_sources_keep_their_energy_and_bits_on_threads)
{
    enum { BODIES = 700 };
    uint64_t digests[2];
    for (int run = 0; run < 2; run++) {
        kdk_system *system = new_system(BODIES, 3, KDK_FLOAT32, "", "verlet", 0.01);
        for (size_t i = 0; i < BODIES; i++)
            OK(kdk_system_set_column(system, "m", i, 1, VALUES(i % 5 ? 0.002 : 0)));
        add_forces(system, "plummer gravity:gm=@m,softening=0.1");
        scatter_bodies(system, 9);
        OK(kdk_system_set_threads(system, run ? 3 : 1));
        OK(kdk_system_set_backend(system, run ? "auto" : "scalar"));
        double before, after;
        OK(kdk_system_source_energy(system, &before));
        OK(kdk_system_step(system, 25));
        OK(kdk_system_source_energy(system, &after));
        NEAR(after / before, 1, 2e-6);
        ck_assert_double_eq(kdk_system_body_steps(system), 25 * BODIES);
        digests[run] = kdk_system_digest(system);
        kdk_system_destroy(system);
    }
    ck_assert_uint_eq(digests[0], digests[1]);
}
