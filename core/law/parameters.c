#include "parameters.h"

#include "simd/float_mode.h"

#include <math.h>
#include <string.h>

const kdk_parameter *kdk_force_parameter(const kdk_force *force, size_t index)
{
    return force && index < force->plugin.parameter_count ? &force->parameters[index] : NULL;
}

kdk_status kdki_find_parameter(const kdk_force *force, const char *name, size_t *index)
{
    name_list choices = {""};
    for (*index = 0; *index < force->plugin.parameter_count + PLACING_PARAMETERS; ++*index)
        if (strcmp(name, force->parameters[*index].name) == 0) return KDK_OK;
    for (size_t i = 0; i < force->plugin.parameter_count; i++)
        kdki_list_name(&choices, force->parameters[i].name);
    return FAIL(KDK_ERROR_ARGUMENT, "the force %s has no parameter '%s'; %s%s", force->plugin.name, name,
                *choices.text ? "choose from " : "it has none", choices.text);
}

bool kdki_parameter_allows(const kdk_parameter *parameter, double value)
{
    bool above =
        parameter->flags & KDK_ABOVE_MINIMUM ? value > parameter->minimum : value >= parameter->minimum;
    return isfinite(value) && above && value <= parameter->maximum;
}

kdk_status kdki_fail_range(const kdk_force *force, const kdk_parameter *parameter, double value,
                           const char *where)
{
    const char *law = force->plugin.name, *name = parameter->name;
    if (!isfinite(value))
        return FAIL(KDK_ERROR_ARGUMENT, "%s of %s is %g%s; it must be finite", name, law, value, where);
    bool too_large = value > parameter->maximum;
    const char *relation = too_large                              ? "at most"
                           : parameter->flags & KDK_ABOVE_MINIMUM ? "above"
                                                                  : "at least";
    return FAIL(KDK_ERROR_ARGUMENT, "%s of %s is %g%s, out of range; it must be %s %g", name, law, value,
                where, relation, too_large ? parameter->maximum : parameter->minimum);
}

kdk_status kdk_force_check_value(const kdk_force *force, const char *parameter, double value)
{
    if (!force || !parameter) return FAIL_NULL("force and parameter");
    USE_DEFAULT_FLOAT_MODE;
    size_t index;
    kdk_status status = kdki_find_parameter(force, parameter, &index);
    if (status || kdki_parameter_allows(&force->parameters[index], value)) return status;
    return kdki_fail_range(force, &force->parameters[index], value, "");
}
