#include "tabulated.h"

static double *make_axis(axis_plan plan)
{
    double *x = calloc(plan.points, sizeof *x);
    const double low = plan.core ? asinh(plan.low / plan.core) : plan.low,
                 high = plan.core ? asinh(plan.high / plan.core) : plan.high;
    for (size_t i = 0; i < plan.points; i++) {
        const double even = low + (high - low) * (double)i / (double)(plan.points - 1);
        x[i] = plan.core ? plan.core * sinh(even) : even;
    }
    return x;
}

void set_tabulated(kdk_system *system, size_t force, const char *name, table_plan plan)
{
    kdk_array arrays[9], shaped = {0};
    size_t count = 0, size = 1;
    for (; count < 3 && plan.axes[count].name; count++) {
        const axis_plan axis = plan.axes[count];
        arrays[count] = (kdk_array){axis.name, 1, {axis.points}, make_axis(axis)};
        size *= shaped.shape[shaped.rank++] = axis.points;
    }
    double *values = calloc(6 * size, sizeof *values);
    for (size_t point = 0; point < size; point++) {
        double at[3] = {0}, here[6] = {0};
        for (size_t axis = shaped.rank, rest = point; axis--; rest /= shaped.shape[axis])
            at[axis] = arrays[axis].values[rest % shaped.shape[axis]];
        plan.function(at, here);
        for (size_t k = 0; k < 6; k++) values[k * size + point] = here[k];
    }
    for (size_t k = 0; k < 6 && plan.values[k]; k++) {
        shaped.name = plan.values[k];
        shaped.values = values + k * size;
        arrays[count++] = shaped;
    }
    OK(kdk_system_set_table(system, force, name, &(kdk_data){"the plan", count, arrays, NULL}));
    for (size_t axis = 0; axis < shaped.rank; axis++) free((void *)arrays[axis].values);
    free(values);
}

double relative_gap(kdk_system *found, kdk_system *expected, kdk_field field, size_t body)
{
    double given[3] = {0}, wanted[3] = {0}, gap = 0, size = 0;
    OK(kdk_system_get(found, field, body, 1, given));
    OK(kdk_system_get(expected, field, body, 1, wanted));
    for (int axis = 0; axis < 3; axis++) {
        gap = hypot(gap, given[axis] - wanted[axis]);
        size = hypot(size, wanted[axis]);
    }
    return gap / size;
}

bool warns_of(const kdk_system *system, const char *words)
{
    const char *warning;
    for (size_t i = 0; (warning = kdk_system_warning(system, i)); i++)
        if (strstr(warning, words)) return true;
    return false;
}
