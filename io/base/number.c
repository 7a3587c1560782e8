#include "io/base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/digits.h"

enum { LONGEST_RESPELLED_NUMBER = 64 };

#define MINUS_SIGN "\xE2\x88\x92" /* U+2212, as pasted from a paper */

static size_t minus_sign_at(const char *text)
{
    return strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0 ? strlen(MINUS_SIGN) : 0;
}

const char *kdk_io_parse_leading_number(const char *text, double *value)
{
    const size_t minus = minus_sign_at(text), sign = minus + (*text == '+');
    const char *rest = sign && text[sign] == '-' ? NULL : kdkio_read_digits(text + sign, value);
    if (rest && minus) *value = -*value;
    return rest;
}

/* An exponent may have Fortran's D, or the minus sign of print. */
static const char *respell(const char *text, char plain[LONGEST_RESPELLED_NUMBER])
{
    if (!strpbrk(text, "Dd" MINUS_SIGN) || strlen(text) >= LONGEST_RESPELLED_NUMBER) return text;
    char *end = plain;
    for (size_t minus; *text; text += minus ? minus : 1)
        *end++ = (char)((minus = minus_sign_at(text)) ? '-' : strchr("Dd", *text) ? 'e' : *text);
    *end = '\0';
    return plain;
}

bool kdkio_parse_number(const char *text, double *value)
{
    char plain[LONGEST_RESPELLED_NUMBER];
    const char *rest = kdk_io_parse_leading_number(text, value);
    if (rest && !*rest) return true;
    rest = kdk_io_parse_leading_number(respell(text + strspn(text, " \t"), plain), value);
    return rest && !rest[strspn(rest, " \t")];
}

bool kdkio_parse_exact_integer(const char *text, int64_t *value)
{
    char again[KDK_NUMBER_SIZE];
    *value = strtoll(text, NULL, 10);
    snprintf(again, sizeof again, "%" PRId64, *value);
    return strcmp(text, again) == 0;
}

char *kdk_io_format_number(char text[KDK_NUMBER_SIZE], double value)
{
    *kdkio_write_shortest(text, isnan(value) ? NAN : value) = '\0';
    return text;
}

char *kdkio_trim(char *text)
{
    static const char spaces[] = " \t\r\n";
    for (char *end = strchr(text, '\0'); end > text && strchr(spaces, end[-1]);) *--end = '\0';
    return text + strspn(text, spaces);
}
