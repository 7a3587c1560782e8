/* The kernels on the caller's own arrays. */
#include "support.h"

enum { ROOM = 80, KERNELS = 3 };

/* Every length and alignment against the formula, with the values around the arrays left alone. */
#define CHECK_KERNELS(type, suffix)                                                                          \
    type x[2][ROOM], v[2][ROOM], a[ROOM], dt[ROOM];                                                          \
    uint64_t seed = 1;                                                                                       \
    for (size_t count = 0; count < 70; count++) {                                                            \
        for (int i = 0; i < ROOM; i++) {                                                                     \
            x[0][i] = x[1][i] = (type)random_between(&seed, -1, 1);                                          \
            v[0][i] = v[1][i] = (type)random_between(&seed, -1, 1);                                          \
            a[i] = (type)random_between(&seed, -9, 9);                                                       \
            dt[i] = (type)random_between(&seed, -1, 1);                                                      \
        }                                                                                                    \
        size_t at = count % 7, dt_count = _i / KERNELS ? count : 1;                                          \
        if (_i % KERNELS == 0)                                                                               \
            OK(kdk_symplectic_euler##suffix(count, x[0] + at, v[0] + at, a + at, dt + at, dt_count));        \
        if (_i % KERNELS == 1)                                                                               \
            OK(kdk_kick_drift##suffix(count, x[0] + at, v[0] + at, a + at, dt + at, dt_count));              \
        if (_i % KERNELS == 2) OK(kdk_kick##suffix(count, v[0] + at, a + at, dt + at, dt_count));            \
        for (size_t i = at; i < at + count; i++) {                                                           \
            type step = dt[dt_count > 1 ? i : at];                                                           \
            v[1][i] += a[i] * (_i % KERNELS ? step / 2 : step);                                              \
            if (_i % KERNELS < 2) x[1][i] += v[1][i] * step;                                                 \
        }                                                                                                    \
        ck_assert_mem_eq(x[0], x[1], sizeof *x);                                                             \
        ck_assert_mem_eq(v[0], v[1], sizeof *v);                                                             \
    }

TEST_EACH(float32_kernels_follow_their_formulas, 2 * KERNELS)
{
    CHECK_KERNELS(float, );
}

TEST_EACH(float64_kernels_follow_their_formulas, 2 * KERNELS)
{
    CHECK_KERNELS(double, _f64);
}

TEST_EACH(a_loop_of_kernels_has_the_bits_of_a_system, backend_count())
{
    enum { BODIES = 37 };
    kdk_system *system = new_system(BODIES, 1, KDK_FLOAT32, "spring:omega=3", "verlet", 0.01);
    OK(kdk_system_set_backend(system, kdk_backend_name(_i)));
    scatter_bodies(system, 2);
    float x[BODIES], v[BODIES], a[BODIES], dt = 0.01F;
    memcpy(x, kdk_system_view(system, KDK_POSITION, 0), sizeof x);
    memcpy(v, kdk_system_view(system, KDK_VELOCITY, 0), sizeof v);
    for (int half = 0; half < 200; half++) {
        for (int i = 0; i < BODIES; i++) a[i] = -9 * x[i];
        OK(half % 2 ? kdk_kick(BODIES, v, a, &dt, 1) : kdk_kick_drift(BODIES, x, v, a, &dt, 1));
    }
    OK(kdk_system_step(system, 100));
    ck_assert_mem_eq(x, kdk_system_view(system, KDK_POSITION, 0), sizeof x);
    ck_assert_mem_eq(v, kdk_system_view(system, KDK_VELOCITY, 0), sizeof v);
    kdk_system_destroy(system);
}

TEST(kernels_give_one_nan)
{
    float x[19] = {0}, v[19], a[19], dt = 1;
    for (int i = 0; i < 19; i++) v[i] = i % 2 ? INFINITY : -nanf("7"), a[i] = -INFINITY;
    OK(kdk_symplectic_euler(19, x, v, a, &dt, 1));
    for (int i = 0; i < 19; i++) {
        ck_assert_mem_eq(&x[i], &(uint32_t){0x7fc00000}, 4);
        ck_assert_mem_eq(&v[i], &(uint32_t){0x7fc00000}, 4);
    }
}

TEST(kernels_refuse_bad_arrays_and_change_nothing)
{
    float x[9] = {0}, v[8] = {0}, a[8] = {1}, dt[8] = {1, 1, 1, NAN};
    REFUSED(kdk_kick_drift(8, NULL, v, a, dt, 1), KDK_ERROR_ARGUMENT, "NULL");
    REFUSED(kdk_kick(8, v, a, NULL, 1), KDK_ERROR_ARGUMENT, "NULL");
    REFUSED(kdk_kick_drift(8, x, x + 1, a, dt, 1), KDK_ERROR_ARGUMENT, "overlap");
    REFUSED(kdk_kick_drift(8, x, v, x, dt, 1), KDK_ERROR_ARGUMENT, "overlap");
    REFUSED(kdk_kick(8, v, a, v + 7, 1), KDK_ERROR_ARGUMENT, "overlap");
    REFUSED(kdk_kick(8, v, a, dt, 3), KDK_ERROR_ARGUMENT, "dt_count");
    REFUSED(kdk_kick(8, v, a, dt, 8), KDK_ERROR_ARGUMENT, "dt[3]");
    REFUSED(kdk_kick(SIZE_MAX / 2, v, a, dt, 1), KDK_ERROR_ARGUMENT, "elements");
    ck_assert(x[0] == 0 && v[0] == 0);
    OK(kdk_kick(0, NULL, NULL, NULL, 0));
}
