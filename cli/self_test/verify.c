/* kickdrift verify: measures the methods' properties, and compares the backends, on this machine. */
#include "cli/plot/gnuplot.h"
#include "cli/self_test/properties.h"
#include "cli/self_test/self_test.h"

#include <inttypes.h>
#include <string.h>

static bool same_measurement(measurement a, measurement b)
{
    bool same = a.holds == b.holds;
    for (int i = 0; i < a.count; i++) same &= a.figures[i] == b.figures[i];
    return same;
}

static measurement measure_on(const property *property, const char *backend)
{
    const conditions given = textbook_conditions(backend);
    return property->measure(&given);
}

static void verify_property(const property *property)
{
    measurement found = measure_on(property, "scalar");
    bool agree = true;
    for (size_t i = 1; kdk_backend_name(i); i++)
        agree &= same_measurement(found, measure_on(property, kdk_backend_name(i)));

    char figures[256] = "";
    for (int i = 0; i < found.count; i++) {
        size_t used = strlen(figures);
        snprintf(figures + used, sizeof figures - used, " %.4g", found.figures[i]);
    }
    verdict(found.holds && agree, property->name, "%s:%s (bound: %s)%s", property->figure, figures,
            property->bound, agree ? "" : "; the backends disagree");
}

static uint64_t run_digest(const char *force, const char *method, kdk_precision precision,
                           const char *backend, int threads)
{
    kdk_system *system = NULL;
    bool ok =
        library_ok(kdk_system_create(&system, 1003, 3, precision)) &&
        library_ok(kdk_system_generate(system, "disc", 1, 0)) &&
        library_ok(kdk_system_add_force(system, force)) &&
        library_ok(kdk_system_set_method(system, method)) && library_ok(kdk_system_set_dt(system, 0.5)) &&
        library_ok(kdk_system_set_backend(system, backend)) &&
        library_ok(kdk_system_set_threads(system, threads)) && library_ok(kdk_system_step_to(system, 50));
    uint64_t digest = ok ? kdk_system_digest(system) : 0;
    kdk_system_destroy(system);
    return digest;
}

static void verify_backends(const char *force, kdk_precision precision)
{
    uint64_t expected = run_digest(force, "yoshida4", precision, "scalar", 1);
    char name[64], found[256] = "";
    bool agree = expected != 0;
    for (size_t i = 0; kdk_backend_name(i); i++) {
        uint64_t digest = run_digest(force, "yoshida4", precision, kdk_backend_name(i), 2);
        size_t used = strlen(found);
        snprintf(found + used, sizeof found - used, "%s %016" PRIx64 ", ", kdk_backend_name(i), digest);
        agree &= digest == expected;
    }
    snprintf(name, sizeof name, "digest: %s, %s", force, kdk_precision_name(precision));
    verdict(agree, name, "%son two threads (bound: equal to scalar's on one)", found);
}

static void verify_device(const kdk_device_info *device)
{
    if (device->unfit) remark(device->backend, "unfit, and never used: %s", device->unfit);
    for (int i = 0; i < 4 && !device->unfit && !exit_status(); i++) {
        const char *method = i < 3 ? "yoshida4" : "adaptive";
        const kdk_precision precision = i < 3 ? (kdk_precision)i : KDK_FLOAT64;
        const uint64_t digest = run_digest("galaxy", method, precision, device->backend, 1);
        char name[64];
        snprintf(name, sizeof name, "%s: %s, %s", device->backend, method, kdk_precision_name(precision));
        verdict(digest && digest == run_digest("galaxy", method, precision, "scalar", 1), name,
                "digest of galaxy %016" PRIx64 " (bound: equal to scalar's)", digest);
    }
}

void command_verify(const struct arguments *arguments)
{
    const char *picture = arguments_find(arguments, "plot");
    if (picture && !gnuplot_check(picture)) return;
    for (size_t i = 0; property_at(i) && !exit_status(); i++) verify_property(property_at(i));
    for (kdk_precision precision = KDK_FLOAT32; kdk_precision_name(precision) && !exit_status();
         precision++) {
        verify_backends("galaxy", precision);
        verify_backends("pendulum", precision);
    }
    for (size_t i = 0; kdk_device_at(i); i++) verify_device(kdk_device_at(i));
    if (picture && !exit_status()) plot_properties(picture);
    if (failed_checks()) fail("%d of the checks failed", failed_checks());
}
