#include "cli/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FORTRAN_NUMBER = 64, MOST_DECIMALS = 27 /* 5^27 fits in 63 bits */ };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* digits / 10^decimals, correctly rounded: a quotient of 63 bits or more keeps any remainder in its last bit,
 * so that converting it is the only rounding. */
static double divide_exactly(uint64_t digits, int decimals)
{
    uint64_t divisor = 1;
    for (uint64_t power = 5, rest = (uint64_t)decimals; rest; rest /= 2, power *= power)
        divisor *= rest % 2 ? power : 1;
    int shift = __builtin_clzll(digits) + 63 - __builtin_clzll(divisor);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (unsigned __int128)quotient * divisor != dividend;
    return ldexp((double)quotient, -shift - decimals);
}

/* Stops before the digits could overflow, and gives how many it took. */
static int add_digits(const char **text, uint64_t *digits)
{
    const char *c = *text;
    for (; is_digit(*c) && *digits < UINT64_MAX / 10; c++) *digits = 10 * *digits + (uint64_t)(*c - '0');
    int count = (int)(c - *text);
    *text = c;
    return count;
}

/* Gives strtod's result for the numbers that most files hold, in half its time. */
static bool parse_common_number(const char *text, double *value)
{
    const char *c = text + (*text == '-');
    uint64_t digits = 0;
    int decimals = 0;
    add_digits(&c, &digits);
    if (*c == '.') {
        c++;
        decimals = add_digits(&c, &digits);
    }
    if ((*c == 'e' || *c == 'E') && (c[1] == '-' || c[1] == '+') && is_digit(c[2]) && is_digit(c[3])) {
        int exponent = 10 * (c[2] - '0') + c[3] - '0';
        decimals += c[1] == '-' ? exponent : -exponent;
        c += 4;
    }
    if (*c || !digits || decimals < 0 || decimals > MOST_DECIMALS) return false;
    *value = (*text == '-' ? -1 : 1) * divide_exactly(digits, decimals);
    return true;
}

bool parse_number(const char *text, double *value)
{
    if (parse_common_number(text, value)) return true;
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
