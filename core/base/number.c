#include "number.h"

#include "core/base/error.h"

#include <math.h>
#include <stdlib.h>

bool kdki_read_number(const char *text, double *value)
{
    char *end;
    *value = strtod_l(text, &end, kdki_c_locale());
    return end != text && !*end && isfinite(*value);
}
