/* A force's centre at a point, with no kdk_data for JavaScript to lay out. */
#include "core/state/forces.h"
#include "export.h"

EXPORT(has_parameter)
bool has_parameter(const kdk_system *system, size_t force, const char *name)
{
    return kdki_find_argument(system, force, name, &(size_t){0}) == KDK_OK;
}

EXPORT(set_center)
kdk_status set_center(kdk_system *system, size_t force, size_t count, const double *point)
{
    if (count < 1 || count > 3)
        return FAIL(KDK_ERROR_ARGUMENT, "center is a point of 1 to 3 coordinates, not %zu", count);
    kdk_array arrays[3];
    for (size_t k = 0; k < count; k++)
        arrays[k] = (kdk_array){(const char *[]){"x", "y", "z"}[k], 1, {1}, point + k};
    return kdk_system_set_center(system, force, &(kdk_data){"the point", count, arrays, NULL});
}
