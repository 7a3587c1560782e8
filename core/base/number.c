#include "number.h"

#include "core/base/error.h"

#include <math.h>
#include <stdlib.h>

bool kdki_read_number(const char *text, double *value)
{
    char *end;
    locale_t hosts = uselocale(kdki_c_locale());
    *value = strtod(text, &end);
    uselocale(hosts);
    return end != text && !*end && isfinite(*value);
}
