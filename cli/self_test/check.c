/* kickdrift check PLUGIN: holds any plugin to the bit contract, its own potential and its dimensions. */
#include "cli/self_test/self_test.h"

#include <kickdrift/private.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GRADIENT_BOUND 1e-5
#define WIDTH_BOUND 1e-4

static const kdk_precision widths[] = {KDK_FLOAT32, KDK_FLOAT64};
static outcome expected[BODY_COUNT], found[BODY_COUNT];

/* The bodies of the second trial that do not have the first one's bits. */
static size_t count_differences(trial first, trial second)
{
    memset(expected, 0, sizeof expected);
    memset(found, 0, sizeof found);
    if (!run_trial(first, expected) || !run_trial(second, found)) return BODY_COUNT;
    size_t differences = 0;
    for (size_t i = second.first; i < second.end; i++)
        differences += memcmp((const char *)&expected[i], (const char *)&found[i], sizeof *found) != 0;
    return differences;
}

/* A comparison of one trial with variations of it. */
typedef size_t comparison(trial setup);

static size_t against_scalar(trial setup)
{
    trial scalar = setup;
    scalar.backend = "scalar";
    return count_differences(scalar, setup);
}

static size_t against_interpreter(trial setup)
{
    kdk_force *copy;
    if (!library_ok(kdk_force_interpret(&copy, setup.force))) return BODY_COUNT;
    trial interpreted = setup;
    interpreted.force = copy;
    const size_t differences = count_differences(setup, interpreted);
    kdk_force_close(copy);
    return differences;
}

static bool is_formula(const kdk_force *force)
{
    return !kdk_force_path(force);
}

static bool has_graph(const kdk_force *force)
{
    const kdk_plugin *law = kdk_force_describe(force);
    for (size_t i = 0; i < law->kernels_count; i++)
        if (law->kernels[i]->backend == KDK_GRAPH) return true;
    return is_formula(force);
}

static size_t against_other_batches(trial setup)
{
    static const size_t sizes[] = {1, 3, 7, 15, 17, 33, 65};
    trial other = setup;
    other.bad_neighbours = true;
    size_t differences = count_differences(setup, other);
    other.bad_neighbours = false;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        other.first = SOURCE_COUNT + i;
        other.end = other.first + sizes[i];
        differences += count_differences(setup, other);
    }
    return differences;
}

static bool adopt_without_fused(kdk_force **plain, const kdk_force *force)
{
    enum { MAX_KERNELS = 32 };
    kdk_plugin law = *kdk_force_describe(force);
    kdk_kernels kernels[MAX_KERNELS];
    const kdk_kernels *list[MAX_KERNELS];
    for (size_t i = 0; i < law.kernels_count; i++) {
        kernels[i] = *law.kernels[i];
        kernels[i].fused = NULL;
        list[i] = &kernels[i];
    }
    law.kernels = list;
    return library_ok(kdk_force_adopt(plain, &law));
}

static size_t against_plain_kernels(trial setup)
{
    /* Between them these take every shape of stage. The first two also suit a law that reads v. */
    static const char *const methods[] = {"symplectic-euler", "symplectic-euler-drift-first", "yoshida4",
                                          "position-verlet"};
    kdk_force *plain;
    if (!adopt_without_fused(&plain, setup.force)) return BODY_COUNT;
    size_t differences = 0, method_count = kdk_force_describe(plain)->flags & KDK_READS_VELOCITY ? 2 : 4;
    for (size_t i = 0; i < 2 * method_count; i++) {
        setup.method = methods[i / 2];
        setup.twice = i % 2 && kdk_force_describe(plain)->kind != KDK_LAW_PAIR;
        trial unfused = setup;
        unfused.force = plain;
        differences += count_differences(unfused, setup);
    }
    kdk_force_close(plain);
    return differences;
}

/* In both widths, with shared and per-body parameters, in the usual and the fewest dimensions. */
static void check_bits(const kdk_force *force, const char *backend, const char *name, comparison *compare)
{
    size_t differences[2] = {0, 0};
    for (int variant = 0; variant < 8 * count_forms(force); variant++) {
        trial setup = plain_trial(force, widths[variant % 2]);
        setup.form = variant / 8;
        setup.backend = backend;
        setup.per_body = variant & 2;
        if (variant & 4) setup.dimension = (int)kdk_force_describe(force)->min_dimension;
        differences[variant % 2] += compare(setup);
    }
    char title[64];
    snprintf(title, sizeof title, "%s: %s", backend, name);
    if (differences[0] + differences[1] == 0)
        verdict(true, title, "the same bits in float32 and float64");
    else
        verdict(false, title, "%zu results differ in float32, and %zu in float64", differences[0],
                differences[1]);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Compares the slopes in `found` with those in `expected`. A tenth of the bodies may miss, because some
 * will sit at a kink or where terms cancel; so may those outside the law's domain. */
static void compare_slopes(const char *name, int axes, double bound)
{
    double errors[BODY_COUNT];
    size_t count = 0;
    for (size_t i = SOURCE_COUNT; i < BODY_COUNT; i++) {
        double size = 0, gap = 0;
        for (int axis = 0; axis < axes; axis++) {
            size = hypot(size, expected[i].slope[axis]);
            gap = hypot(gap, found[i].slope[axis] - expected[i].slope[axis]);
        }
        if (isfinite(size)) errors[count++] = gap == 0 ? 0 : isnan(gap) ? INFINITY : gap / size;
    }
    if (count == 0) {
        verdict(false, name, "the law is not finite at any of the points tried, all within 2 of the origin");
        return;
    }
    qsort(errors, count, sizeof *errors, by_value);
    double most = errors[count * 9 / 10];
    verdict(most <= bound, name, "relative error %.1e at the 90th percentile (bound %.0e), worst %.1e", most,
            bound, errors[count - 1]);
}

/* Central differences on one axis. Keeps them for the bodies where they agree better than those so far. */
static bool differentiate(trial setup, double shift, bool is_first)
{
    static outcome ahead[BODY_COUNT], behind[BODY_COUNT];
    const double sign = kdk_force_describe(setup.force)->kind == KDK_LAW_KINETIC ? 1 : -1;
    const int axis = setup.shifted_axis;
    setup.shift = shift;
    if (!run_trial(setup, ahead)) return false;
    setup.shift = -shift;
    if (!run_trial(setup, behind)) return false;
    for (size_t i = 0; i < BODY_COUNT; i++) {
        double law = 0.5 * (ahead[i].slope[axis] + behind[i].slope[axis]);
        double gradient = sign * (ahead[i].potential - behind[i].potential) / (2 * shift);
        if (!is_first && !(fabs(gradient - law) < fabs(found[i].slope[axis] - expected[i].slope[axis])))
            continue;
        expected[i].slope[axis] = law;
        found[i].slope[axis] = gradient;
    }
    return true;
}

/* The longer difference is for laws whose own lengths are far above 1, where the shorter one is all rounding.
 */
static void check_gradient(const kdk_force *force, int form)
{
    trial setup = plain_trial(force, KDK_FLOAT64);
    setup.form = form;
    setup.per_body = true;
    for (setup.shifted_axis = 0; setup.shifted_axis < setup.dimension; setup.shifted_axis++)
        if (!differentiate(setup, 1e-5, true) || !differentiate(setup, 0.1, false)) return;
    compare_slopes("gradient of the potential", setup.dimension, GRADIENT_BOUND);
}

static void check_widths(const kdk_force *force, int form)
{
    trial narrow = plain_trial(force, KDK_FLOAT32), wide = plain_trial(force, KDK_FLOAT64);
    narrow.form = wide.form = form;
    if (run_trial(wide, expected) && run_trial(narrow, found))
        compare_slopes("float32 against float64", narrow.dimension, WIDTH_BOUND);
}

static void check_dimensions(const kdk_force *force, int form)
{
    const kdk_data *tables[KDK_MAX_TABLES];
    for (size_t i = 0; i < KDK_MAX_TABLES; i++) tables[i] = sample_table(force, i, form);
    const kdk_status status = kdk_force_check_dimensions(force, tables);
    if (status == KDK_ERROR_CONFLICT)
        remark("dimensions", "note: %s", kdk_error_message());
    else
        verdict(!status, "dimensions", "%s",
                status ? kdk_error_message() : "it scales as its declarations say");
}

static void check_units(const kdk_force *force)
{
    const char *units = kdk_force_describe(force)->units;
    char length[KDK_UNIT_SIZE];
    if (!*units || strcmp(units, KDK_NO_DIMENSIONS) == 0) return;
    const kdk_status status = kdk_units_spell(units, "L", length);
    verdict(!status, "units", "%s", status ? kdk_io_error_message() : units);
}

static bool has_backend(const kdk_force *force, const char *backend)
{
    kdk_system *system = NULL;
    bool has =
        library_ok(kdk_system_create(&system, 0, plain_trial(force, KDK_FLOAT32).dimension, KDK_FLOAT32)) &&
        library_ok(kdk_system_set_backend(system, backend)) &&
        library_ok(kdk_system_attach_force(system, force)) &&
        strcmp(kdk_system_force_backend(system, 0), backend) == 0;
    kdk_system_destroy(system);
    return has;
}

static void check_backend(const kdk_force *force, const char *backend)
{
    char title[64];
    snprintf(title, sizeof title, "%s: speed", backend);
    if (!has_backend(force, backend)) {
        remark(backend, "not in this plugin, which will run on a narrower backend");
        return;
    }
    if (strcmp(backend, "scalar") != 0) check_bits(force, backend, "against scalar", against_scalar);
    check_bits(force, backend, "tails, bad neighbours", against_other_batches);
    if (!is_formula(force) && kdk_force_describe(force)->kernels[0]->fused)
        check_bits(force, backend, "fused against plain", against_plain_kernels);
    if (!is_formula(force) && has_graph(force))
        check_bits(force, backend, "against the interpreter", against_interpreter);

    double speeds[2];
    trial setup;
    for (int i = 0; i < 2; i++) {
        setup = plain_trial(force, widths[i]);
        setup.backend = backend;
        speeds[i] = time_trial(setup);
    }
    remark(title, "%.3g body-steps/s in float32, %.3g in float64 (%s, one thread)", speeds[0], speeds[1],
           setup.method);
}

/* A law that calls the device's own elementary functions can only come close. */
static void check_device(const kdk_force *force, const kdk_device_info *device)
{
    bool is_inexact = false;
    if (device->unfit || !has_graph(force)) {
        remark(device->backend, "%s",
               device->unfit ? "unfit, and never used" : "not in this plugin; rebuild it to run there");
        return;
    }
    for (int variant = 0; variant < 2 * count_forms(force); variant++) {
        trial setup = plain_trial(force, widths[variant % 2]);
        setup.form = variant / 2;
        setup.backend = device->backend;
        setup.per_body = true;
        setup.is_inexact = &is_inexact;
        const size_t differences = against_scalar(setup);
        char title[64];
        snprintf(title, sizeof title, "%s: %s against scalar", device->backend,
                 kdk_precision_name(setup.precision));
        if (!is_inexact) {
            verdict(differences == 0, title, "%zu results differ in their bits", differences);
            continue;
        }
        for (size_t i = 0; i < BODY_COUNT; i++) {
            memcpy(expected[i].slope, expected[i].x, sizeof expected->slope);
            memcpy(found[i].slope, found[i].x, sizeof found->slope);
        }
        remark(device->backend,
               "the law calls the device's own functions, and is outside the bit contract there");
        compare_slopes(title, setup.dimension, variant % 2 ? 1e-12 : WIDTH_BOUND);
    }
}

static void check_law(const kdk_force *force)
{
    for (size_t i = 0; kdk_backend_name(i); i++) check_backend(force, kdk_backend_name(i));
    for (size_t i = 0; kdk_device_at(i); i++) check_device(force, kdk_device_at(i));
    for (int form = 0; form < count_forms(force); form++) {
        if (has_potential(kdk_force_describe(force))) check_gradient(force, form);
        check_widths(force, form);
        check_dimensions(force, form);
    }
}

void command_check(const struct arguments *arguments)
{
    kdk_force *force = open_force(arguments);
    if (!force) return;
    const kdk_plugin *law = kdk_force_describe(force);
    printf("%s, from %s\n", law->name, is_formula(force) ? law->formula : kdk_force_path(force));
    if (!has_graph(force))
        remark("graph",
               "note: it has none, and so no derivatives and no GPU; build it again with kickdrift-cc");
    if (law->kind == KDK_LAW_EVENT) {
        check_event(force);
        check_dimensions(force, 0);
    } else if (law->paths) {
        remark("paths", "not tried without its files; compare the digests of a run on each backend");
    } else if (strcmp(law->name, KDK_TREE_LAW) == 0) {
        remark("tree", "not tried, since the library sums it; compare the digests of a run on each backend");
        check_dimensions(force, 0);
    } else {
        check_law(force);
    }
    check_units(force);
    if (failed_checks()) fail("%s fails %d of the checks", law->name, failed_checks());
    kdk_force_close(force);
}
