/* Answers from other tools: see tests/reference/README.md. */
#include "support.h"

static double error_after(const char *set, int axes, const char *forces, double end, const char *method,
                          kdk_precision precision, int steps)
{
    kdk_system *system = reference_system(set, axes, precision, forces, method);
    OK(kdk_system_set_dt(system, end / steps));
    OK(kdk_system_check_range(system));
    OK(kdk_system_step(system, steps));
    double error = median_reference_error(system, set);
    kdk_system_destroy(system);
    return error;
}

static const struct {
    const char *set, *forces, *method;
    double end, bound;
    int axes, steps;
    kdk_precision precision;
} runs[] = {
    {"galaxy", "galaxy", "yoshida4", 1000, 2e-4, 3, 4096, KDK_FLOAT32},
    {"galaxy", "galaxy", "yoshida4", 1000, 1e-6, 3, 8192, KDK_COMPENSATED},
    {"galaxy", "galaxy", "yoshida4", 1000, 1e-8, 3, 65536, KDK_FLOAT64},
    {"galaxy", "miyamoto-nagai:gm=0.306,a=3,b=0.28 hernquist:gm=0.0225,c=1 nfw:gm=2.43,rs=15.62",
     "blanes-moan6", 1000, 1e-8, 3, 2048, KDK_FLOAT64},
    {"mwpotential2014", "mwpotential2014", "yoshida4", 28, 2e-4, 3, 4096, KDK_FLOAT32},
    {"mwpotential2014", "mwpotential2014", "yoshida4", 28, 1e-8, 3, 65536, KDK_FLOAT64},
    {"asteroids", "gravity:gm=@extra", "yoshida4", 100, 1e-8, 3, 131072, KDK_FLOAT64},
    {"dipole", "dipole:qm=1,moment=1", "rk4", 500, 1e-8, 3, 131072, KDK_FLOAT64},
    {"duffing", "duffing:delta=0.3,omega=1.2,gamma=@extra", "rk4", 20, 1e-8, 1, 131072, KDK_FLOAT64},
};

TEST_EACH(the_median_error_is_small, COUNT(runs))
{
    ck_assert_double_lt(error_after(runs[_i].set, runs[_i].axes, runs[_i].forces, runs[_i].end,
                                    runs[_i].method, runs[_i].precision, runs[_i].steps),
                        runs[_i].bound);
}

TEST(boris_converges_at_second_order)
{
    double coarse = error_after("dipole", 3, "dipole", 500, "boris", KDK_FLOAT64, 32768);
    NEAR(coarse / error_after("dipole", 3, "dipole", 500, "boris", KDK_FLOAT64, 65536), 4, 0.1);
}

/* A row is: method, problem, dt, steps, then x and v at the start and at the end. */
TEST(float64_agrees_with_mathematicskit)
{
    static const char *const methods[] = {"euler", "rk4", "verlet", "yoshida4"}, *const forces[] = {
                                                                                     "spring:omega=2",
                                                                                     "kepler", "lorenz"};
    reference_table table = read_reference("mathematicskit");
    ck_assert_uint_eq(table.rows, 10);
    for (size_t i = 0; i < table.rows; i++) {
        const double *row = table.values + i * table.columns;
        kdk_system *system = new_system(1, 3, KDK_FLOAT64, forces[(int)row[1]], methods[(int)row[0]], row[2]);
        set_body(system, 0, row + 4, row + 7);
        OK(kdk_system_step(system, (int64_t)row[3]));
        for (int k = 0; k < 6; k++) NEAR(value_of(system, k / 3, 0, k % 3), row[10 + k], 1e-12);
        kdk_system_destroy(system);
    }
    free(table.values);
}
