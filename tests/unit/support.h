/* What every suite shares. Each file of tests is a suite of its own: CK_RUN_SUITE=clock runs clock.c. */
#pragma once

#include <check.h>
#include <kickdrift.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A test registers itself, so none can be forgotten. TEST_EACH runs with _i from 0 to count − 1. */
void add_test(const char *file, const TTest *test, int count);
#define TEST_EACH(name, count)                                                                               \
    static const TTest *name;                                                                                \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        add_test(__FILE__, name, count);                                                                     \
    }                                                                                                        \
    START_TEST(name)
#define TEST(name) TEST_EACH(name, 1)

/* These make up the suite "gpu", which needs a device, and is there only if TEST_GPU is set. */
#define GPU_TEST_EACH(name, count)                                                                           \
    static const TTest *name;                                                                                \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        if (getenv("TEST_GPU")) add_test("/gpu.c", name, count);                                             \
    }                                                                                                        \
    START_TEST(name)
/* Takes a system to `end` on the scalar backend, and on a GPU by way of a sample and a restart on the CPU,
 * and requires the same records. Gives false if the GPU refuses it for its many sources. */
bool compare_with_gpu(kdk_system *start, double end);

/* Check records every assertion that passes, which is slow in a loop; these speak only on failure. */
#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition)) ck_abort_msg(__VA_ARGS__);                                                         \
    } while (0)
#define OK(call) REQUIRE((call) == KDK_OK, "%s: %s", #call, kdk_error_message())
#define REFUSED(call, status, words)                                                                         \
    do {                                                                                                     \
        ck_assert_int_eq(call, status);                                                                      \
        ck_assert_msg(strstr(kdk_error_message(), words), "\"%s\" is not in \"%s\"", words,                  \
                      kdk_error_message());                                                                  \
    } while (0)
#define NEAR(found, expected, bound) check_near(__FILE__, __LINE__, found, expected, bound)
void check_near(const char *file, int line, double found, double expected, double bound);
/* The larger of two errors. Unlike fmax, it refuses a NaN. */
double worse(double worst, double error);

#define VALUES(...) ((const double[]){__VA_ARGS__})

/* Whether it has warned that it has no SLEEF. */
bool is_outside_contract(const kdk_system *system);

int backend_count(void);
int method_count(void); /* of those with a fixed step, which come first */

/* `forces` is such as "spring:omega=2 drag:linear=@damping"; a column must be set first, so see add_forces. A
 * dt of 0 is not set.
 */
kdk_system *new_system(size_t count, int dimension, kdk_precision precision, const char *forces,
                       const char *method, double dt);
void add_forces(kdk_system *system, const char *forces);
/* Adds the force of a formula; `kind` is "potential" or "acceleration". */
void add_formula(kdk_system *system, const char *kind, const char *text);
void set_body(kdk_system *system, size_t body, const double *x, const double *v);
/* One component of a field of one body. */
double value_of(kdk_system *system, kdk_field field, size_t body, int axis);
double output_of(const kdk_system *system, const char *name, size_t body);
/* A float64 system of one. */
kdk_system *lone_body(int axes, const char *forces, const char *method, double dt, const double *x,
                      const double *v);
/* The event of tests/laws/wave.c, with its path before `rest`. It lasts until the next call. */
const char *wave_event(const char *rest);
/* The digest of one body, as if it stood alone. */
uint64_t body_digest(const kdk_system *system, size_t body);

/* All bodies' records, for the caller to free. */
char *saved(const kdk_system *system);
/* Whether two ways of running agree, of which only one may have looked for unresolved bodies. */
bool same_status(int a, int b);
/* Moves the run into a copy of a fresh system through saved records. */
void restart(kdk_system **system, const kdk_system *fresh);

/* Seeded numbers that are the same everywhere. */
uint32_t random_below(uint64_t *seed, uint32_t limit);
double random_between(uint64_t *seed, double low, double high);
/* Positions within 2 of the origin on each axis, and velocities within 0.5. */
void scatter_bodies(kdk_system *system, uint64_t seed);

/* tests/reference/NAME.csv: a header, then numbers. */
typedef struct {
    size_t rows, columns;
    double *values;
} reference_table;

reference_table read_reference(const char *name);
/* A system of a set's starting bodies; a seventh column becomes the column "extra". */
kdk_system *reference_system(const char *set, int dimension, kdk_precision precision, const char *forces,
                             const char *method);
/* Each body's distance from the set's answer, relative to that answer's radius unless it has one axis. */
double *reference_errors(kdk_system *system, const char *set);
double median_reference_error(kdk_system *system, const char *set);
