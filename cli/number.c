#include "cli/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FORTRAN_NUMBER = 64 };

bool parse_number(const char *text, double *value)
{
    char *end, respelled[LONGEST_FORTRAN_NUMBER];
    *value = strtod(text, &end);
    if (end == text || strpbrk(text, "xX(")) return false;
    if ((*end == 'D' || *end == 'd') && strlen(text) < sizeof respelled) {
        snprintf(respelled, sizeof respelled, "%.*se%s", (int)(end - text), text, end + 1);
        *value = strtod(respelled, &end);
    }
    return end[strspn(end, " \t")] == '\0';
}

bool parse_exact_integer(const char *text, int64_t *value)
{
    char again[NUMBER_SIZE];
    *value = strtoll(text, NULL, 10);
    snprintf(again, sizeof again, "%" PRId64, *value);
    return strcmp(text, again) == 0;
}

char *format_number(char text[NUMBER_SIZE], double value)
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (strtod(text, NULL) == value) break;
    }
    return text;
}
