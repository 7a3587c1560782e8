#include "io/base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/c_locale.h"

enum { LONGEST_FORTRAN_NUMBER = 64 };

bool kdkio_parse_number(const char *text, double *value)
{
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
    USE_C_LOCALE;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, KDK_NUMBER_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (strtod(text, NULL) == value) break;
    }
    return text;
}
