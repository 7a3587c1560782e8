/* Runs the golden digests without Check, and tries what platform/ stands in for. See .ci/windows and
 * .ci/musl. */
#include "tests/unit/support.h"

#include <kickdrift/private.h>
#include <locale.h>

static const char *own_plugin;

static struct {
    const TTest *test;
    int count;
} tests[256];
static int test_count;

void add_test(const char *file, const TTest *test, int count)
{
    (void)file;
    tests[test_count].test = test;
    tests[test_count++].count = count;
}

static uint64_t digest_under(const char *force)
{
    kdk_system *system = new_system(100, 3, KDK_FLOAT32, "", "verlet", 0.01);
    OK(kdk_system_add_force(system, force));
    scatter_bodies(system, 1);
    OK(kdk_system_step(system, 100));
    ck_assert(!kdk_system_warning(system, 0));
    const uint64_t digest = kdk_system_digest(system);
    kdk_system_destroy(system);
    return digest;
}

TEST(a_plugin_by_its_path)
{
    ck_assert(digest_under(own_plugin) == digest_under("plummer"));
    kdk_force *force;
    REFUSED(kdk_force_open(&force, "./absent"), KDK_ERROR_PLUGIN, "No such file");
    REFUSED(kdk_force_open(&force, REFERENCE_FOLDER "/README.md"), KDK_ERROR_PLUGIN, "cannot load");
    REFUSED(kdk_force_open(&force, "absent"), KDK_ERROR_ARGUMENT, "bar, decay, ");
}

TEST(the_machine_is_known)
{
    kdk_system *system;
    ck_assert(kdk_default_threads() >= 1);
    REFUSED(kdk_system_create(&system, (size_t)1 << 40, 3, KDK_FLOAT64), KDK_ERROR_MEMORY,
            "this machine has");
}

/* Windows has that locale. */
TEST(a_formula_is_read_and_printed_beside_a_decimal_comma)
{
    kdk_force *force;
    char *source;
    setlocale(LC_NUMERIC, "German");
    OK(kdk_force_parse(&force, "potential", "-gm/r; gm=1.5"));
    setlocale(LC_NUMERIC, "C");
    OK(kdk_force_source(force, &source));
    ck_assert(strstr(source, "0x18000000000000p-52") && strstr(source, "KDK_POTENTIAL"));
    free(source);
    kdk_force_close(force);
}

#ifdef WITHOUT_SLEEF
TEST_EACH(only_what_calls_libm_says_so, 7)
{
    static const struct {
        const char *forces, *potential;
        bool calls_libm;
    } runs[] = {{"galaxy kepler spring", NULL, false},
                {"", "-1/r + x^2", false},
                {"pendulum", NULL, true},
                {"mcmillan17", NULL, true},
                {"spring:pattern_speed=1", NULL, true},
                {"", "cos(x)", true},
                {"", "exp(1.5) * x", true}};
    kdk_system *system = new_system(9, 3, KDK_FLOAT64, runs[_i].forces, "verlet", 0.01);
    if (runs[_i].potential) add_formula(system, "potential", runs[_i].potential);
    scatter_bodies(system, 1);
    OK(kdk_system_step(system, 1));
    REQUIRE(is_outside_contract(system) == runs[_i].calls_libm, "run %d", _i);
    kdk_system_destroy(system);
}

TEST(libm_stands_in_on_every_backend)
{
    for (int backend = 0; backend < backend_count(); backend++) {
        kdk_system *system = new_system(19, 1, KDK_FLOAT64, "pendulum", "symplectic-euler", 1);
        add_formula(system, "acceleration", "exp(x)");
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        for (int body = 0; body < 19; body++) set_body(system, body, VALUES(body / 8.0), VALUES(0));
        OK(kdk_system_step(system, 1));
        for (int body = 0; body < 19; body++)
            NEAR(value_of(system, KDK_VELOCITY, body, 0), exp(body / 8.0) - sin(body / 8.0), 1e-14);
        kdk_system_destroy(system);
    }
}
#endif

#ifdef _WIN32
#include "simd/quad_fma.h"

/* Against the instruction. Short mantissas and small terms make the ties that rounding twice would miss. */
TEST(the_fma_of_a_cpu_without_one)
{
    uint64_t seed = 1;
    for (int i = 0; i < 200000 && __builtin_cpu_supports("fma"); i++) {
        const int bits = i % 2 ? 12 : 27, scale = i % 3 ? 0 : i % 2 ? -150 : -1090;
        const double a = ldexp(random_below(&seed, 2U << bits), scale / 2),
                     b = ldexp(random_below(&seed, 1U << bits), scale / 2),
                     c = i % 5 ? ldexp(random_between(&seed, -1, 1), 60 - (int)random_below(&seed, 200))
                               : -a * b;
        if (i % 2)
            ck_assert((float)kdk_quad_fma((float)a, (float)b, (float)c) == kdk_exact_fmaf(a, b, c));
        else
            ck_assert((double)kdk_quad_fma(a, b, c) == kdk_exact_fma(a, b, c));
    }
}
#endif

int main(int argc, char **argv)
{
    REQUIRE(argc == 2, "give the plugin of examples/plummer.c");
    own_plugin = argv[1];
    for (int i = 0; i < test_count; i++) {
        printf("%s\n", tests[i].test->name);
        fflush(stdout);
        for (int k = 0; k < tests[i].count; k++) tests[i].test->run(k);
    }
    printf("%d tests passed on", test_count);
    for (int backend = 0; backend < backend_count(); backend++) printf(" %s", kdk_backend_name(backend));
    puts("");
}
