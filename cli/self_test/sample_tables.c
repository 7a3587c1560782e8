/* Smooth tables for any law, on grids that some bodies of a trial are outside of. */
#include "cli/self_test/self_test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 9, MAX_ARRAYS = 67 };

int count_forms(const kdk_force *force)
{
    int most = 1;
    const kdk_table_spec *spec;
    for (size_t i = 0; (spec = kdk_force_table(force, i)); i++) {
        int count = 1;
        for (const char *at = spec->forms; *at; at++) count += *at == ';';
        if (count > most) most = count;
    }
    return most;
}

/* A radius is positive. Every other axis is stretched, since even ones take a shorter way. */
static void fill_axis(double *x, const char *name, size_t axis)
{
    for (int i = 0; i < POINTS; i++) {
        const double u = 2.0 * i / (POINTS - 1) - 1,
                     signed_x = 1.9 * (axis % 2 ? u * (0.6 + 0.4 * u * u) : u);
        x[i] = *name == '#' ? i : strcasecmp(name, "r") == 0 ? 1.6 + 0.625 * signed_x : signed_x;
    }
}

static void fill_values(double *values, size_t size, const kdk_array *axes, size_t axis_count, size_t which)
{
    for (size_t point = 0; point < size; point++) {
        double sum = 1 + 0.25 * (double)which;
        for (size_t axis = axis_count, rest = point; axis--; rest /= POINTS)
            sum += pow(axes[axis].values[rest % POINTS] - 0.125 * (double)(axis + which), 2);
        values[point] = -1 / sqrt(sum);
    }
}

const kdk_data *sample_table(const kdk_force *force, size_t index, int form)
{
    static struct sample {
        char text[4096];
        double numbers[MAX_ARRAYS][POINTS * POINTS * POINTS];
        kdk_array arrays[MAX_ARRAYS];
        kdk_data data;
    } samples[KDK_MAX_TABLES];
    const kdk_table_spec *spec = kdk_force_table(force, index);
    if (!spec || spec->own) return NULL;
    struct sample *sample = &samples[index];
    double(*numbers)[POINTS * POINTS * POINTS] = sample->numbers;
    char *rest = sample->text, *values = sample->text;
    snprintf(sample->text, sizeof sample->text, "%s", spec->forms);
    for (int i = 0; i <= form && rest; i++) values = strsep(&rest, ";");
    char *axes = strsep(&values, ":");

    kdk_array *arrays = sample->arrays;
    size_t count = 0, size = 1;
    for (char *name; (name = strsep(&axes, " ,|"));) {
        if (!*name) continue;
        fill_axis(numbers[count], name, count);
        arrays[count] = (kdk_array){name + (*name == '#'), 1, {POINTS}, numbers[count]};
        count++;
        size *= POINTS;
    }
    const size_t axis_count = count;
    for (char *name; (name = strsep(&values, " ,?"));) {
        if (!*name) continue;
        fill_values(numbers[count], size, arrays, axis_count, count - axis_count);
        arrays[count] = (kdk_array){name, axis_count, {POINTS, POINTS, POINTS}, numbers[count]};
        count++;
    }
    sample->data = (kdk_data){"a sample", count, arrays, NULL};
    return &sample->data;
}

bool set_sample_tables(kdk_system *system, size_t index, const kdk_force *force, int form)
{
    const kdk_table_spec *spec;
    for (size_t i = 0; (spec = kdk_force_table(force, i)); i++)
        if (!spec->own &&
            !library_ok(kdk_system_set_table(system, index, spec->name, sample_table(force, i, form))))
            return false;
    return true;
}
