/* The properties that `kickdrift verify` measures. */
#include "cli/self_test/properties.h"
#include "cli/terminal/report.h"
#include "export.h"

static kdk_status failure;

bool library_ok(kdk_status status)
{
    if (status) failure = status;
    return !status;
}

/* Measures one and gives the result, or nothing past the last. */
EXPORT(give_property)
kdk_status give_property(size_t index, const char *first_order, const char *second_order, double omega,
                         double dt)
{
    const property *property = property_at(index);
    if (!property) return KDK_OK;
    failure = KDK_OK;
    const measurement found = property->measure(&(conditions){"auto", first_order, second_order, omega, dt});
    give_text(property->name);
    give_text(property->figure);
    give_text(property->bound);
    give_number(found.holds);
    for (int i = 0; i < found.count; i++) give_number(found.figures[i]);
    return failure;
}
