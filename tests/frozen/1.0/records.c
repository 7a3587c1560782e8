/* `records save FOLDER` stores each case's records part of the way; `records restore FOLDER` takes them into
 * a new system. Both then finish the run and print its results, which must be the same. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <kickdrift.h>

enum { BODIES = 4, AXES = 3, MOST_BYTES = 4096 };
static const char *const cases[] = {"plain", "watched", "tolerance"};
static const double x[BODIES * AXES] = {1, 0, 0, 0, 1.5, 0.25, 1.5, 0, 0, 0, -0.8, 0};
static const double v[BODIES * AXES] = {0, 1, 0.1, -0.7, 0, 0, 2, 0.5, 0, 0.2, 0.3, 0};

static void need(int holds, const char *otherwise)
{
    if (holds) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
}

static void must(kdk_status status)
{
    need(status == KDK_OK, kdk_error_message());
}

static kdk_system *set_up(const char *name, kdk_precision precision)
{
    kdk_system *system;
    must(kdk_system_create(&system, BODIES, AXES, precision));
    must(kdk_system_add_force(system, strcmp(name, "tolerance") == 0 ? "spring" : "kepler"));
    must(kdk_system_set_dt(system, 0.05));
    must(kdk_system_set(system, KDK_POSITION, 0, BODIES, x));
    must(kdk_system_set(system, KDK_VELOCITY, 0, BODIES, v));
    if (strcmp(name, "tolerance") == 0) must(kdk_system_set_tolerance(system, 1e-4, 0));
    if (strcmp(name, "watched") == 0) {
        must(kdk_system_track(system, "energy"));
        must(kdk_system_track(system, "zmax"));
        must(kdk_system_track(system, "rmin"));
        must(kdk_system_track(system, "rmax"));
        must(kdk_system_stop_beyond(system, 2));
        must(kdk_system_stop_within(system, 0.5));
    }
    return system;
}

static void save(kdk_system *system, const char *path)
{
    char records[MOST_BYTES];
    must(kdk_system_step(system, 15));
    must(kdk_system_save(system, 0, BODIES, records));
    FILE *file = fopen(path, "wb");
    need(file && fwrite(records, kdk_system_saved_size(system), BODIES, file) == BODIES && fclose(file) == 0,
         "cannot write the records");
}

static void restore(kdk_system *system, const char *path)
{
    char records[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    need(file != NULL, "cannot open the records");
    size_t size = fread(records, 1, sizeof records, file);
    fclose(file);
    must(kdk_system_restore_from(system, NULL, 0, BODIES, records, size));
}

static void print(kdk_system *system, kdk_field field)
{
    double values[BODIES];
    must(kdk_system_get(system, field, 0, BODIES, values));
    for (int i = 0; i < BODIES; i++) printf(" %.17g", values[i]);
}

int main(int argc, char **argv)
{
    need(argc == 3, "usage: records save|restore FOLDER");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (kdk_precision precision = KDK_FLOAT32; precision <= KDK_FLOAT64; precision++) {
            if (strcmp(cases[i], "tolerance") == 0 && precision == KDK_FLOAT32) continue;
            char path[4096];
            snprintf(path, sizeof path, "%s/%s-%s.records", argv[2], cases[i], kdk_precision_name(precision));
            kdk_system *system = set_up(cases[i], precision);
            (strcmp(argv[1], "save") == 0 ? save : restore)(system, path);
            must(kdk_system_step(system, 10));
            printf("%s %s %016" PRIx64, cases[i], kdk_precision_name(precision), kdk_system_digest(system));
            print(system, KDK_TIME);
            if (strcmp(cases[i], "watched") == 0)
                for (kdk_field field = KDK_RMIN; field <= KDK_ZMAX; field++) print(system, field);
            putchar('\n');
            kdk_system_destroy(system);
        }
    }
    return 0;
}
