/* A force's table in the run's units, and at its scale. */
#include "io/bodies/bodies.h"

#include <stdlib.h>
#include <string.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/table/data.h"
#include "io/table/schema.h"
#include "io/units/laws.h"

/* Leaves the dimension empty for an array that the force does not read. */
static bool find_dimension(const kdk_force *law, const struct assignment *set, const char *array,
                           char dimension[KDK_DIMENSION_SIZE])
{
    const struct table_source source = kdkio_table_source(law, set);
    kdk_dimension powers;
    char what[WHAT_SIZE];
    *dimension = '\0';
    if (source.use == AS_TABLE) {
        const kdk_status status = kdk_force_array_dimension(law, array, &powers);
        if (status == KDK_OK) kdk_dimension_format(dimension, powers);
        const char *declared = kdk_force_describe(law)->table_dimensions;
        return (declared && *declared) || kdkio_library_ok(status);
    }
    if (kdkio_same_name(array, "t")) return kdk_dimension_format(dimension, (kdk_dimension){.time = 1});
    if (source.use == AS_CENTER && kdkio_axis_of(array, false, false) != NO_COLUMN)
        return kdk_dimension_format(dimension, (kdk_dimension){.length = 1});
    return source.use == AS_CENTER || !kdkio_same_name(array, source.column) ||
           kdkio_describe_parameter(law, set->parameter, dimension, what);
}

static bool find_factor(const char *origin, const char *name, const char *unit, const struct forces *forces,
                        int force, const struct assignment *set, double *factor)
{
    char dimension[KDK_DIMENSION_SIZE], what[WHAT_SIZE];
    *factor = 1;
    if (!unit && !is_rescaled(forces->scale)) return true;
    snprintf(what, sizeof what, "%.400s: %.80s, for %.80s of %.80s,", origin, name, set->parameter,
             kdkio_force_name(forces, force));
    struct units units;
    if (!find_dimension(forces->laws[force], set, name, dimension) ||
        (unit && *dimension &&
         !(kdkio_units_at_hand(forces, what, &units) &&
           kdkio_units_factor(&units, what, unit, dimension, factor))))
        return false;
    if (*dimension) *factor /= kdkio_scale_of(forces->scale, dimension);
    return true;
}

static kdk_data *copy_of(const kdk_data *data, const double *factors)
{
    struct data *copy = kdkio_data_create(data->origin);
    if (!copy) return NULL;
    const size_t rows = data->arrays[0].shape[0];
    size_t *lines = data->lines ? kdkio_allocate(rows, sizeof *lines) : NULL;
    if (lines) copy->view.lines = memcpy(lines, data->lines, rows * sizeof *lines);
    for (const kdk_array *array = data->arrays; array < data->arrays + data->count; array++, factors++) {
        double *values = kdkio_data_add(copy, array->name, NULL, array->rank, array->shape);
        for (size_t i = 0, size = values ? kdkio_array_size(array) : 0; i < size; i++)
            values[i] = array->values[i] * *factors;
    }
    return &copy->view;
}

bool kdkio_convert_table(kdk_data **converted, const kdk_data *data, bool is_from_file,
                         const struct forces *forces, int force, const struct assignment *set)
{
    double *factors = kdkio_allocate(data->count, sizeof *factors);
    bool changes = is_rescaled(forces->scale), found = factors != NULL;
    for (size_t i = 0; found && i < data->count; i++) {
        found = find_factor(data->origin, data->arrays[i].name, is_from_file ? kdk_data_unit(data, i) : NULL,
                            forces, force, set, &factors[i]);
        changes |= factors[i] != 1;
    }
    *converted = found && changes ? copy_of(data, factors) : NULL;
    free(factors);
    return !kdkio_has_failed();
}
