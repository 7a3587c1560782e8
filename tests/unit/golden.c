/* Digests that every compiler, architecture, backend and thread count must hit. They were recorded from the
 * scalar backend; the other suites show that the runs are right, and this one that they are the same. */
#include "support.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *forces, *method;
    kdk_precision precision;
    int dimension, steps;
    double dt;
    const char *digest;
} runs[] = {
    /* Chaos turns a difference of one bit into a different orbit. */
    {"duffing:delta=0.3,gamma=0.5,omega=1.2", "symplectic-euler", KDK_FLOAT32, 1, 100000, 0.01,
     "ac82bab6ace30dc5"},
    {"lorenz", "rk4", KDK_FLOAT32, 3, 100000, 0.01, "d756c3df7438c301"},
    {"logarithmic:rc=0.1,qy=0.7,qz=0.5", "verlet", KDK_FLOAT32, 3, 100000, 0.01, "74d5e803472f6fbc"},
    {"kepler", "verlet", KDK_FLOAT32, 3, 2000, 0.01, "9f2b46061d023958"},
    {"kepler", "yoshida8", KDK_FLOAT64, 2, 200, 0.01, "e95d71e6cfd22f60"},
    {"galaxy", "verlet", KDK_FLOAT32, 3, 2000, 0.5, "97e08dedd9ff8d41"},
    {"galaxy", "blanes-moan6", KDK_COMPENSATED, 3, 200, 1, "021b6947cb8401b3"},
    {"galaxy", "yoshida4", KDK_FLOAT64, 3, 500, 0.5, "71a9ace4a57380b8"},
    {"mwpotential2014", "position-verlet", KDK_FLOAT32, 3, 1000, 0.01, "737aee52e0317f2d"},
    {"mwpotential2014", "blanes-moan4", KDK_FLOAT64, 3, 200, 0.01, "f6ab3ace940fada4"},
    {"miyamoto-nagai hernquist nfw bar", "yoshida6", KDK_FLOAT32, 3, 200, 0.02, "73ba5a05d219c4c1"},
    {"logarithmic dehnen-bar spiral-arms:amplitude=0.01,omega=0.3", "verlet", KDK_FLOAT32, 3, 1000, 0.02,
     "1e144746c86338db"},
    {"pendulum spring uniform:ay=1", "symplectic-euler-drift-first", KDK_FLOAT64, 2, 1000, 0.1,
     "007c13fe955044cf"},
    {"plummer isochrone j2:j2=0.01 relativistic", "yoshida4", KDK_COMPENSATED, 3, 300, 0.01,
     "67ba5210b5e290b5"},
    {"henon-heiles:lambda=0.05", "verlet", KDK_FLOAT64, 2, 2000, 0.1, "6781e74b10aa6a96"},
    {"dipole electromagnetic:ex=0.1,bz=1", "boris", KDK_FLOAT32, 3, 1000, 0.02, "5caf8fa709978ef4"},
    {"gravity:gm=0.1,softening=0.05", "verlet", KDK_FLOAT32, 3, 2000, 0.01, "fe74469389f24f46"},
    {"drag:linear=1,quadratic=0.5", "euler", KDK_FLOAT32, 3, 140, 0.5, "b3aa5a08aa2541cd"},
    {"decay", "rk4", KDK_FLOAT64, 5, 1440, 0.5, "32c1b4ed644102d4"},
};

/* Only in a build without SLEEF, and only if the system says so. */
static bool is_excused(const kdk_system *system, const char *golden)
{
#ifdef WITHOUT_SLEEF
    if (is_outside_contract(system)) return printf("  %s is outside the contract\n", golden) > 0;
#endif
    (void)system, (void)golden;
    return false;
}

static void check_digest(kdk_system *system, const char *golden)
{
    uint64_t digest = kdk_system_digest(system);
    ck_assert_msg(is_excused(system, golden) || digest == strtoull(golden, NULL, 16),
                  "%s gives %016" PRIx64 ", not %s", kdk_system_backend(system), digest, golden);
    kdk_system_destroy(system);
}

TEST_EACH(seventeen_bodies, COUNT(runs))
{
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *system = new_system(17, runs[_i].dimension, runs[_i].precision, runs[_i].forces,
                                        runs[_i].method, runs[_i].dt);
        scatter_bodies(system, 17);
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        OK(kdk_system_step(system, runs[_i].steps));
        check_digest(system, runs[_i].digest);
    }
}

TEST_EACH(taylor_steps, 3)
{
    static const struct {
        const char *forces;
        kdk_precision precision;
        const char *digest;
    } series[] = {
        {"duffing:delta=0.3,gamma=0.5,omega=1.2", KDK_FLOAT64, "0cd96268d7e6ebf7"},
        {"lorenz", KDK_COMPENSATED, "79a6365cb553f7b1"},
        {"dipole:moment=0.1,tilt=0.3,pattern_speed=0.2 logarithmic:rc=1,qy=0.8 relativistic", KDK_FLOAT64,
         "8e0a70f4acd315b5"},
    };
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *system = new_system(17, 3, series[_i].precision, series[_i].forces, "taylor", 0);
        scatter_bodies(system, 17);
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        OK(kdk_system_step_to(system, 10));
        check_digest(system, series[_i].digest);
    }
}

TEST_EACH(generated_bodies_on_threads, 2)
{
    static const char *const digests[] = {"2adafb0f759adcc6", "a2d278bf176e9fd4"};
    for (int threads = 1; threads <= 3; threads++) {
        kdk_system *system =
            new_system(5000, 3, KDK_FLOAT32, _i ? "kepler" : "galaxy", "verlet", _i ? 0.01 : 0.5);
        OK(kdk_system_generate(system, _i ? "cloud" : "disc", 1, 0));
        OK(kdk_system_set_threads(system, threads));
        OK(kdk_system_step(system, 100));
        ck_assert_int_eq(kdk_system_threads(system), threads);
        check_digest(system, digests[_i]);
    }
}

TEST_EACH(a_formula_on_threads, 2)
{
    static const char *const digests[] = {"2384fdae23e73de5", "31299feb8e8039ca"};
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *system = new_system(3000, 3, _i ? KDK_FLOAT64 : KDK_FLOAT32, "",
                                        _i ? "adaptive" : "verlet", _i ? 0 : 0.01);
        add_formula(system, "potential", "-gm/sqrt(r^2 + 0.3) + 0.1*z^4; gm=1.5");
        scatter_bodies(system, 17);
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        OK(kdk_system_set_threads(system, 2 + backend));
        OK(kdk_system_step_to(system, 1));
        check_digest(system, digests[_i]);
    }
}

/* They pass the Earth from starts of their own, on both sides of the end. The first two hit it. */
TEST(comets_among_the_planets)
{
    enum { BODIES = 11 };
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *system =
            new_system(BODIES, 3, KDK_FLOAT64, "solar-system:A1=1e-8,A2=1e-9,A3=1e-9,DT=20", "adaptive", 0);
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        OK(kdk_system_set_file(system, 0, "planets", REFERENCE_FOLDER "/solar.planets.bsp"));
        OK(kdk_system_set_file(system, 0, "asteroids", REFERENCE_FOLDER "/solar.asteroids.bsp"));
        for (size_t body = 0; body < BODIES; body++) {
            const double start = (body % 2 ? 2460808.25 : 2460801) - (double)body / 32,
                         way = body % 2 ? -1 : 1;
            double state[7];
            OK(kdk_system_locate(system, "Earth", 1, &start, state));
            state[0] -= way / 256, state[2] += (double)body / 0x1p15, state[3] += 1.0 / 256;
            set_body(system, body, state, state + 3);
            OK(kdk_system_set(system, KDK_TIME, body, 1, &start));
        }
        OK(kdk_system_set_end(system, 2460804.7, 0));
        OK(kdk_system_step_to(system, 2460804.7));
        ck_assert_int_eq(value_of(system, KDK_STATUS, 1, 0), KDK_BODY_COLLIDED);
        ck_assert_int_eq(value_of(system, KDK_STATUS, 3, 0), KDK_BODY_OK);
        check_digest(system, "b0495892cd1cfb79");
    }
}

/* Each three of the nine outputs are hashed as the positions of another system. */
TEST_EACH(actions_frequencies_and_angles, 3)
{
    static const char *const names[3][3] = {
        {"jr", "jz", "lz"}, {"omega_r", "omega_z", "omega_phi"}, {"theta_r", "theta_z", "theta_phi"}};
    static const char *const digests[] = {"98e38b87a4a096ce", "01a9651b83289360", "ada80e4c9282268a"};
    enum { BODIES = 150 };
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *stars = new_system(BODIES, 3, KDK_FLOAT64, "galaxy", "verlet", 1), *found;
        OK(kdk_system_generate(stars, "disc", 1, 0));
        OK(kdk_system_set_backend(stars, kdk_backend_name(backend)));
        OK(kdk_system_configure(stars, "actions", 1, NULL));
        OK(kdk_system_copy(&found, stars));
        for (int axis = 0; axis < 3; axis++)
            OK(kdk_system_get_output(stars, names[_i][axis], 0, BODIES,
                                     kdk_system_view(found, KDK_POSITION, axis)));
        if (is_excused(stars, digests[_i]))
            kdk_system_destroy(found);
        else
            check_digest(found, digests[_i]);
        kdk_system_destroy(stars);
    }
}
