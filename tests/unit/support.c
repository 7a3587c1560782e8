#include "support.h"

#include <stdio.h>

void check_near(const char *file, int line, double found, double expected, double bound)
{
    REQUIRE(fabs(found - expected) <= bound, "%s:%d: %.17g is not within %g of %.17g", file, line, found,
            bound, expected);
}

double worse(double worst, double error)
{
    REQUIRE(!isnan(error), "an error is NaN");
    return fmax(worst, error);
}

bool is_outside_contract(const kdk_system *system)
{
    for (size_t i = 0; kdk_system_warning(system, i); i++)
        if (strstr(kdk_system_warning(system, i), "in place of SLEEF's")) return true;
    return false;
}

int backend_count(void)
{
    int count = 0;
    while (kdk_backend_name(count)) count++;
    return count;
}

int method_count(void)
{
    int count = 0;
    while (kdk_method_at(count) && !kdk_method_at(count)->adaptive) count++;
    return count;
}

void add_forces(kdk_system *system, const char *forces)
{
    char text[512], *rest = text;
    snprintf(text, sizeof text, "%s", forces);
    size_t index = 0;
    while (kdk_system_force_backend(system, index)) index++;
    for (char *force; (force = strsep(&rest, " ")) && *force; index++) {
        OK(kdk_system_add_force(system, strsep(&force, ":")));
        while (force) {
            const char *name = strsep(&force, "="), *value = strsep(&force, ",");
            OK(*value == '@' ? kdk_system_bind_parameter(system, index, name, value + 1)
                             : kdk_system_set_parameter(system, index, name, strtod(value, NULL)));
        }
    }
}

void add_formula(kdk_system *system, const char *kind, const char *text)
{
    kdk_force *force;
    OK(kdk_force_parse(&force, kind, text));
    OK(kdk_system_attach_force(system, force));
    kdk_force_close(force);
}

kdk_system *new_system(size_t count, int dimension, kdk_precision precision, const char *forces,
                       const char *method, double dt)
{
    kdk_system *system;
    OK(kdk_system_create(&system, count, dimension, precision));
    add_forces(system, forces);
    OK(kdk_system_set_method(system, method));
    if (dt != 0) OK(kdk_system_set_dt(system, dt));
    return system;
}

void set_body(kdk_system *system, size_t body, const double *x, const double *v)
{
    OK(kdk_system_set(system, KDK_POSITION, body, 1, x));
    OK(kdk_system_set(system, KDK_VELOCITY, body, 1, v));
}

double value_of(kdk_system *system, kdk_field field, size_t body, int axis)
{
    double values[KDK_MAX_DIMENSION];
    OK(kdk_system_get(system, field, body, 1, values));
    return values[axis];
}

double output_of(const kdk_system *system, const char *name, size_t body)
{
    double value;
    OK(kdk_system_get_output(system, name, body, 1, &value));
    return value;
}

kdk_system *lone_body(int axes, const char *forces, const char *method, double dt, const double *x,
                      const double *v)
{
    kdk_system *system = new_system(1, axes, KDK_FLOAT64, forces, method, dt);
    set_body(system, 0, x, v);
    return system;
}

const char *wave_event(const char *rest)
{
    static char text[4096];
    kdk_force *law;
    OK(kdk_force_open(&law, "wave"));
    snprintf(text, sizeof text, "%s%s", kdk_force_path(law), rest);
    kdk_force_close(law);
    return text;
}

uint64_t body_digest(const kdk_system *system, size_t body)
{
    uint64_t digest;
    OK(kdk_system_digest_part(system, body, 1, 0, &digest));
    return digest;
}

char *saved(const kdk_system *system)
{
    char *records = malloc(kdk_system_count(system) * kdk_system_saved_size(system) + 1);
    OK(kdk_system_save(system, 0, kdk_system_count(system), records));
    return records;
}

bool same_status(int a, int b)
{
    const bool is_judged =
        kdk_body_doubt(a) == KDK_BODY_UNRESOLVED || kdk_body_doubt(b) == KDK_BODY_UNRESOLVED;
    return is_judged ? kdk_body_without_doubt(a) == kdk_body_without_doubt(b) : a == b;
}

void restart(kdk_system **system, const kdk_system *fresh)
{
    char *records = saved(*system);
    kdk_system_destroy(*system);
    OK(kdk_system_copy(system, fresh));
    OK(kdk_system_restore(*system, 0, kdk_system_count(fresh), records));
    free(records);
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    for (int i = 0; i < 2; i++) *seed = (*seed ^ *seed >> 29) * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (random_below(seed, UINT32_MAX) * 0x1p-32);
}

void scatter_bodies(kdk_system *system, uint64_t seed)
{
    for (size_t body = 0; body < kdk_system_count(system); body++) {
        double x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION];
        for (int axis = 0; axis < kdk_system_dimension(system); axis++) {
            x[axis] = random_between(&seed, -2, 2);
            v[axis] = random_between(&seed, -0.5, 0.5);
        }
        set_body(system, body, x, v);
    }
}

reference_table read_reference(const char *name)
{
    char line[1024];
    snprintf(line, sizeof line, "%s/%s.csv", REFERENCE_FOLDER, name);
    FILE *file = fopen(line, "r");
    REQUIRE(file && fgets(line, sizeof line, file), "cannot read the reference %s", name);
    enum { MOST_VALUES = 1 << 14 };
    reference_table table = {0, 0, calloc(MOST_VALUES, sizeof(double))};
    for (size_t count = 0; fgets(line, sizeof line, file); table.columns = count / ++table.rows)
        for (char *rest = line; rest && count < MOST_VALUES;)
            table.values[count++] = strtod(strsep(&rest, ","), NULL);
    fclose(file);
    REQUIRE(table.rows > 0, "the reference %s is empty", name);
    return table;
}

static reference_table read_end(const char *set, const char *end)
{
    char name[64];
    snprintf(name, sizeof name, "%s.%s", set, end);
    return read_reference(name);
}

kdk_system *reference_system(const char *set, int dimension, kdk_precision precision, const char *forces,
                             const char *method)
{
    reference_table start = read_end(set, "initial");
    kdk_system *system = new_system(start.rows, dimension, precision, "", method, 1);
    for (size_t i = 0; i < start.rows; i++) {
        const double *row = start.values + i * start.columns;
        set_body(system, i, row, row + 3);
        if (start.columns > 6) OK(kdk_system_set_column(system, "extra", i, 1, row + 6));
    }
    add_forces(system, forces);
    free(start.values);
    return system;
}

double *reference_errors(kdk_system *system, const char *set)
{
    reference_table answer = read_end(set, "final");
    double *errors = calloc(answer.rows, sizeof *errors);
    const int axes = kdk_system_dimension(system);
    for (size_t i = 0; i < answer.rows; i++) {
        double gap = 0, radius = 0;
        for (int axis = 0; axis < axes; axis++) {
            gap = hypot(gap,
                        value_of(system, KDK_POSITION, i, axis) - answer.values[i * answer.columns + axis]);
            radius = hypot(radius, answer.values[i * answer.columns + axis]);
        }
        errors[i] = isnan(gap) ? INFINITY : axes == 1 ? gap : gap / radius;
    }
    free(answer.values);
    return errors;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_reference_error(kdk_system *system, const char *set)
{
    double *errors = reference_errors(system, set);
    qsort(errors, kdk_system_count(system), sizeof *errors, by_value);
    double median = errors[kdk_system_count(system) / 2];
    free(errors);
    return median;
}
