/* A force in other units: only its defaults, their ranges and its own tables change. */
#include "core/law/descriptor.h"
#include "core/law/plugin_file.h"
#include "core/law/scaled_table.h"
#include "simd/float_mode.h"

#include <math.h>
#include <stdlib.h>

static kdk_status convert_parameter(const kdk_force *force, kdk_parameter *parameter, double length,
                                    double time)
{
    kdk_dimension dimension;
    kdk_status status = kdk_force_parameter_dimension(force, parameter->name, &dimension);
    if (status) return status;
    const double factor = kdki_factor(dimension, length, time);
    if (!isnormal(factor))
        return FAIL(KDK_ERROR_RANGE, "%s of %s is out of a double's range in these units", parameter->name,
                    force->plugin.name);
    parameter->default_value *= factor;
    parameter->minimum *= factor;
    parameter->maximum *= factor;
    return KDK_OK;
}

static double factor_of_own_array(void *context, int group, kdk_dimension dimension)
{
    (void)group;
    const kdk_force *force = context;
    return kdki_factor(dimension, force->length, force->time);
}

static kdk_status convert_own_table(kdk_force *force, size_t index)
{
    const kdk_data *data = kdki_own_data(&force->tables[index]);
    kdki_drop_table(force->own_tables[index]);
    force->own_tables[index] = NULL;
    return data ? kdki_make_scaled_table(&force->own_tables[index], force, index, data, factor_of_own_array,
                                         force)
                : FAIL_MEMORY();
}

static kdk_status convert(kdk_force *force, double length, double time)
{
    /* A constant in the formula would stay in the old units. */
    kdk_status status = kdk_force_check_dimensions(force, NULL);
    if (status == KDK_ERROR_CONFLICT) status = KDK_OK;
    force->length *= length;
    force->time *= time;
    for (size_t i = 0; !status && i < force->plugin.parameter_count; i++)
        status = convert_parameter(force, &force->parameters[i], length, time);
    for (size_t i = 0; !status && i < force->plugin.table_count; i++)
        if (force->tables[i].own) status = convert_own_table(force, i);
    return status;
}

kdk_status kdk_force_convert(kdk_force **converted, const kdk_force *force, const char *units, double length,
                             double time)
{
    if (!converted || !force || !units) return FAIL_NULL("converted, force and units");
    USE_DEFAULT_FLOAT_MODE;
    if (!(length > 0 && time > 0 && isfinite(length) && isfinite(time)))
        return FAIL(KDK_ERROR_ARGUMENT, "the units of length and time must be positive and finite");
    kdk_force *copy;
    kdk_status status = kdki_force_copy(&copy, force);
    if (status) return status;
    if (length != 1 || time != 1) status = convert(copy, length, time);
    free(copy->units);
    if (!(copy->plugin.units = copy->units = strdup(units))) status = FAIL_MEMORY();
    if (status)
        kdk_force_close(copy);
    else
        *converted = copy;
    return status;
}
