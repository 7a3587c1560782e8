#include "io/base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/c_locale.h"
#include "io/base/digits.h"

enum { LONGEST_FORTRAN_NUMBER = 64 };

bool kdkio_parse_number(const char *text, double *value)
{
    const char *last = text + strlen(text);
    if (kdkio_read_digits(text, last, value) == last && !isnan(*value)) return true;
    /* That leaves blanks, a plus sign, Fortran's exponents, and numbers beyond a double's range. */
    char *end, respelled[LONGEST_FORTRAN_NUMBER];
    *value = strtod_l(text, &end, kdkio_c_locale());
    if (end == text || strpbrk(text, "xX(")) return false;
    if ((*end == 'D' || *end == 'd') && strlen(text) < sizeof respelled) {
        snprintf(respelled, sizeof respelled, "%.*se%s", (int)(end - text), text, end + 1);
        *value = strtod_l(respelled, &end, kdkio_c_locale());
    }
    return end[strspn(end, " \t")] == '\0';
}

bool kdkio_parse_exact_integer(const char *text, int64_t *value)
{
    char again[KDK_NUMBER_SIZE];
    *value = strtoll_l(text, NULL, 10, kdkio_c_locale());
    snprintf(again, sizeof again, "%" PRId64, *value);
    return strcmp(text, again) == 0;
}

char *kdk_io_format_number(char text[KDK_NUMBER_SIZE], double value)
{
    for (int digits = 15; digits <= 17; digits++) {
        double again;
        char *end = kdkio_write_digits(text, isnan(value) ? NAN : value, digits);
        *end = '\0';
        if (kdkio_read_digits(text, end, &again) && again == value) break;
    }
    return text;
}
