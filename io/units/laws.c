#include "io/units/laws.h"

#include <string.h>

#include "io/base/failure.h"

static bool is_dimensionless(const kdk_force *law)
{
    return strcmp(kdk_force_describe(law)->units, KDK_NO_DIMENSIONS) == 0;
}

const char *kdkio_why_dimensionless(const kdk_force *law)
{
    return is_dimensionless(law) && kdk_force_check_dimensions(law, NULL) ? kdk_error_message() : NULL;
}

const char *kdkio_law_units(const kdk_force *law)
{
    const char *units = kdk_force_describe(law)->units;
    return *units && !is_dimensionless(law) ? units : NULL;
}

static bool find_ratio(const struct units *from, const struct units *to, const char *dimension, double *ratio)
{
    struct unit old, new;
    if (!kdkio_unit_for(from, dimension, &old) || !kdkio_unit_for(to, dimension, &new)) return false;
    *ratio = kdkio_unit_ratio(&old, &new);
    return true;
}

bool kdkio_convert_law(kdk_force **converted, const kdk_force *law, const struct units *units)
{
    const char *name = kdk_force_describe(law)->name, *declared = kdkio_law_units(law);
    if (is_dimensionless(law))
        return fail_conflict(kdk_force_path(law) ? "%s, so it takes no `units`; give bare numbers" : "%s",
                             kdkio_why_dimensionless(law));
    if (!declared) return kdkio_library_ok(kdk_force_convert(converted, law, "", 1, 1));
    char what[WHAT_SIZE];
    snprintf(what, sizeof what, "KDK_UNITS of %s", name);
    struct units own;
    double length, time;
    if (!kdkio_units_read(what, declared, &own) || !find_ratio(&own, units, "L", &length) ||
        !find_ratio(&own, units, "T", &time))
        return false;
    const kdk_status status = kdk_force_convert(converted, law, units->text, length, time);
    return status == KDK_OK || fail_with(status, "%s cannot be converted from %s to %s: %s", name, declared,
                                         units->text, kdk_error_message());
}

bool kdkio_rescale_law(kdk_force **rescaled, const kdk_force *law, struct scale scale)
{
    return kdkio_library_ok(kdk_force_convert(rescaled, law, kdk_force_describe(law)->units,
                                              1 / kdkio_scale_of(scale, "L"),
                                              1 / kdkio_scale_of(scale, "T")));
}

bool kdkio_describe_parameter(const kdk_force *law, const char *parameter, char dimension[KDK_DIMENSION_SIZE],
                              char what[WHAT_SIZE])
{
    kdk_dimension powers;
    snprintf(what, WHAT_SIZE, "%s of %s", parameter, kdk_force_describe(law)->name);
    return kdkio_library_ok(kdk_force_parameter_dimension(law, parameter, &powers)) &&
           kdk_dimension_format(dimension, powers);
}

kdk_status kdk_units_force(const char *units, const kdk_force *force, kdk_force **converted)
{
    struct units read;
    if (given(units && force && converted) && kdkio_units_read("`units`", units, &read))
        kdkio_convert_law(converted, force, &read);
    return kdkio_conclude();
}
