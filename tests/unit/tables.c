/* Lookups against the polynomials that they must reproduce, and the data that makes no table. */
#include "tabulated.h"

enum { GATHER, LINEAR, SPLINE, GRADIENT };

static kdk_system *new_lookup(kdk_precision precision)
{
    return new_system(1, 3, precision, "lookups", "verlet", 1);
}

static double look_up(kdk_system *system, int way, const double *at, int component)
{
    OK(kdk_system_set_parameter(system, 0, "way", way));
    set_body(system, 0, at, VALUES(0, 0, 0));
    return value_of(system, KDK_ACCELERATION_FIELD, 0, component);
}

static double cubic(double x, int k)
{
    return 1 + k + x * (0.5 - x * (0.25 * k - 0.125 * x));
}

static double cubic_slope(double x, int k)
{
    return 0.5 - x * (0.5 * k - 0.375 * x);
}

static void cubics(const double *at, double *values)
{
    for (int k = 0; k < 3; k++) values[k] = cubic(at[0], k) * cubic(at[1], k + 1) * cubic(at[2], k + 2);
}

static void lines(const double *at, double *values)
{
    for (int k = 0; k < 3; k++) values[k] = (k + at[0]) * (2 - at[1]) * (3 + k * at[2]) + at[2];
}

/* Each number of axes, with one value and with several, on even axes and on stretched ones. */
TEST_EACH(lookups_reproduce_polynomials_of_their_degree, 12)
{
    const int axes = 1 + _i % 3, count = _i / 3 % 2 ? (axes == 3 ? 3 : 2) : 1;
    const double core = _i < 6 ? 0 : 0.05;
    table_plan plan = {
        {{"x", 11, -2, 3, core}, {"y", 4, -2, 2, core}, {"z", 7, 2, -2, core}}, {"f", "g", "h"}, cubics};
    if (axes < 3) plan.axes[axes].name = NULL;
    plan.values[count] = NULL;
    kdk_system *smooth = new_lookup(KDK_FLOAT64), *straight = new_lookup(KDK_FLOAT64);
    set_tabulated(smooth, 0, "data", plan);
    plan.function = lines;
    set_tabulated(straight, 0, "data", plan);
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        double at[3] = {0}, curved[3], flat[3];
        for (int axis = 0; axis < axes; axis++)
            at[axis] = random_between(&seed, -2, 2) / (round % 2 ? 1 : 30);
        cubics(at, curved);
        lines(at, flat);
        for (int k = 0; k < count; k++) {
            NEAR(look_up(smooth, SPLINE, at, k), curved[k], 1e-10);
            NEAR(look_up(straight, LINEAR, at, k), flat[k], 1e-12);
        }
        for (int axis = 0; axis < axes; axis++) {
            double slope = 1;
            for (int i = 0; i < 3; i++) slope *= (i == axis ? cubic_slope : cubic)(at[i], count - 1 + i);
            NEAR(look_up(smooth, GRADIENT, at, axis), slope, 1e-9);
        }
    }
    kdk_system_destroy(smooth);
    kdk_system_destroy(straight);
}

TEST(two_points_make_a_line_and_three_a_parabola)
{
    kdk_system *system = new_lookup(KDK_FLOAT64);
    OK(kdk_system_set_table(system, 0, "data", DATA(LIST("x", 1, 3), LIST("f", 2, 8))));
    NEAR(look_up(system, SPLINE, VALUES(1.5, 0, 0), 0), 3.5, 1e-14);
    OK(kdk_system_set_table(system, 0, "data", DATA(LIST("x", 1, 2, 5), LIST("f", 1, 4, 25))));
    NEAR(look_up(system, SPLINE, VALUES(3, 0, 0), 0), 9, 1e-14);
    NEAR(look_up(system, LINEAR, VALUES(3, 0, 0), 0), 11, 1e-14);
    kdk_system_destroy(system);
}

TEST_EACH(no_coordinate_reads_outside_the_table, 4)
{
    kdk_system *system = new_lookup(_i % 2 ? KDK_FLOAT64 : KDK_FLOAT32);
    OK(kdk_system_set_table(system, 0, "data",
                            DATA(LIST("x", 0, _i / 2 ? 0.001 : 1, 2), LIST("f", 5, 7, 4))));
    ck_assert_double_eq(look_up(system, GATHER, VALUES(1.9, 0, 0), 0), 7);
    for (int backend = 0; backend < backend_count(); backend++) {
        OK(kdk_system_set_backend(system, kdk_backend_name(backend)));
        for (int way = GATHER; way <= GRADIENT; way++) {
            for (int far = 0; far < 3; far++) {
                const double x = VALUES(3.5, 1e30, INFINITY)[far];
                NEAR(look_up(system, way, VALUES(x, 0, 0), 0), way == GRADIENT ? 0 : 4, 1e-9);
                NEAR(look_up(system, way, VALUES(-x, 0, 0), 0), way == GRADIENT ? 0 : 5, 1e-9);
            }
            ck_assert_double_nan(look_up(system, way, VALUES(NAN, 0, 0), 0));
        }
    }
    kdk_system_destroy(system);
}

TEST(a_table_is_the_same_however_it_is_stored)
{
    const kdk_data *const spellings[] = {
        DATA(LIST("x", 0, 1), LIST("y", 2, 3, 5), {"f", 2, {2, 3}, VALUES(1, 2, 3, 4, 5, 6)}),
        DATA(LIST("X", 1, 0), LIST("other", NAN), LIST("y", 2, 3, 5),
             {"F", 2, {2, 3}, VALUES(4, 5, 6, 1, 2, 3)}),
        DATA(LIST("x", 0, 0, 0, 1, 1, 1), LIST("y", 2, 3, 5, 2, 3, 5), LIST("f", 1, 2, 3, 4, 5, 6)),
        DATA(LIST("x", 0, 1, 0, 1, 0, 1), LIST("y", 5, 5, 3, 3, 2, 2), LIST("f", 3, 6, 2, 5, 1, 4)),
    };
    kdk_system *system = new_lookup(KDK_FLOAT64), *copy;
    ck_assert_uint_eq(kdk_system_tables_checksum(system, 0), 0);
    OK(kdk_system_set_table(system, 0, "data", spellings[0]));
    const uint64_t checksum = kdk_system_tables_checksum(system, 0);
    for (int i = 0; i < COUNT(spellings); i++) { /* NOLINT(bugprone-sizeof-expression) */
        OK(kdk_system_set_table(system, 0, "data", spellings[i]));
        ck_assert_uint_eq(kdk_system_tables_checksum(system, 0), checksum);
        ck_assert_double_eq(look_up(system, GATHER, VALUES(1, 2, 0), 0), 6);
    }
    OK(kdk_system_copy(&copy, system));
    OK(kdk_system_set_table(
        system, 0, "data",
        DATA(LIST("x", 0, 1), LIST("y", 2, 3, 5), {"f", 2, {2, 3}, VALUES(1, 2, 3, 4, 5, 7)})));
    ck_assert_uint_ne(kdk_system_tables_checksum(system, 0), checksum);
    kdk_system_destroy(system);
    ck_assert_double_eq(look_up(copy, GATHER, VALUES(1, 2, 0), 0), 6);
    kdk_system_destroy(copy);
}

TEST(bad_data_is_refused_with_its_place_and_cause)
{
    const struct {
        const kdk_data *data;
        const char *words;
    } cases[] = {
        {DATA(LIST("x", 0, 2, 1, 3), LIST("f", 1, 2, 3, 4)), "the data, index [2]: x = 1 follows 2"},
        {DATA(LIST("x", 0, 1, 1, 3), LIST("f", 1, 2, 3, 4)), "index [2]: x = 1 is repeated"},
        {DATA(LIST("x", 0, 1), LIST("y", 0, 1), {"f", 2, {2, 2}, VALUES(1, 2, NAN, 4)}),
         "index [1, 0]: f is missing"},
        {DATA(LIST("x", 0, INFINITY), LIST("f", 1, 2)), "index [1]: x is infinite"},
        {DATA(LIST("x", 0, 1), LIST("y", 0, 1, 2), {"f", 2, {3, 2}, VALUES(1, 2, 3, 4, 5, 6)}),
         "f has the shape [3, 2], but the coordinates need [2, 3]"},
        {DATA(LIST("x", 0, 0, 1), LIST("y", 0, 1, 0), LIST("f", 1, 2, 3)), "gap: no row has x = 1, y = 1"},
        {DATA(LIST("x", 0, 0, 1, 1, 1), LIST("y", 0, 1, 0, 0, 1), LIST("f", 1, 2, 3, 4, 5)),
         "index [3]: the point x = 1, y = 0 is repeated"},
        {DATA(LIST("x", 0, 0, 1, 1, 2, 2), LIST("y", 0, 1, 1, 0, 0, 1), LIST("f", 1, 2, 3, 4, 5, 6)),
         "must be sorted"},
        {DATA(LIST("x", 0), LIST("f", 1)), "x has 1 point;"},
        {DATA(LIST("r", 0, 1), LIST("f", 1, 2)), "has r, f, but this table needs x, y, z and f, g, h; or"},
        {DATA(LIST("x", 0, 1), {"f", 3, {1024, 1024, 1024}, VALUES(0)}), "a table has at most 134217728"},
    };
    kdk_system *system = new_lookup(KDK_FLOAT64);
    for (int i = 0; i < COUNT(cases); i++)
        REFUSED(kdk_system_set_table(system, 0, "data", cases[i].data), KDK_ERROR_DATA, cases[i].words);
    REFUSED(kdk_system_set_table(system, 0, "date", cases[0].data), KDK_ERROR_ARGUMENT, "data");
    REFUSED(kdk_system_set_table(system, 0, "data", NULL), KDK_ERROR_ARGUMENT, "NULL");
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_CONFLICT, "lookups needs a table for data");
    kdk_system_destroy(system);
}
