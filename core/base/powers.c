#include "powers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BASES = 4, MOST_POWER = 16, MOST_DEPTH = 4 };
static const char letters[] = "MLQT";

static bool read_power(const char **text, int *power)
{
    *power = 1;
    if (**text != '^') return true;
    char *end;
    const long number = strtol(++*text, &end, 10);
    if (end == *text || labs(number) > MOST_POWER) return false;
    *power = (int)number;
    *text = end;
    return true;
}

/* Adds the powers up to a closing bracket, a semicolon or the end. A slash divides by all that follows it. */
static bool read_product(const char **text, int *powers, int depth) /* NOLINT(misc-no-recursion): bounded */
{
    bool wants_factor = true;
    for (int sign = 1; !strchr(");", *(*text += strspn(*text, " *")));) {
        const char mark = *(*text)++, *letter = strchr(letters, mark);
        int factor[BASES] = {0}, power;
        if (mark == '/' && !wants_factor) {
            sign = -1;
            wants_factor = true;
            continue;
        }
        if (letter) factor[letter - letters] = 1;
        const bool known =
            mark == '(' ? depth < MOST_DEPTH && read_product(text, factor, depth + 1) && *(*text)++ == ')'
                        : letter || (mark == '1' && wants_factor);
        if (!known || !read_power(text, &power)) return false;
        for (int i = 0; i < BASES; i++)
            if (abs(powers[i] += sign * power * factor[i]) > MOST_POWER) return false;
        wants_factor = false;
    }
    return !wants_factor;
}

bool kdki_read_dimension(const char *text, const char *ends, kdk_dimension *dimension)
{
    int powers[BASES] = {0};
    const bool read = read_product(&text, powers, 0) && strchr(ends, *text);
    *dimension =
        (kdk_dimension){.mass = powers[0], .length = powers[1], .charge = powers[2], .time = powers[3]};
    return read;
}

kdk_status kdk_dimension_parse(const char *text, kdk_dimension *dimension)
{
    if (!text || !dimension) return FAIL_NULL("text and dimension");
    if (kdki_read_dimension(text, "", dimension)) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT,
                "'%s' is no dimension: write whole powers of L, T, M and Q, as in L^3/T^2", text);
}

/* Writes the bases whose powers have this sign, and counts them. */
static int write_side(char *text, kdk_dimension dimension, int sign)
{
    const int powers[BASES] = {dimension.mass, dimension.length, dimension.charge, dimension.time};
    int count = 0;
    *text = '\0';
    for (int i = 0; i < BASES; i++) {
        const int power = sign * (powers[i] % 1000);
        if (power > 0) text += sprintf(text, "%s%c", count++ ? " " : "", letters[i]);
        if (power > 1) text += sprintf(text, "^%d", power);
    }
    return count;
}

char *kdk_dimension_format(char text[KDK_DIMENSION_SIZE], kdk_dimension dimension)
{
    char above[BASES * sizeof " L^999"], below[sizeof above];
    const int multiplied = write_side(above, dimension, 1), divided = write_side(below, dimension, -1);
    snprintf(text, KDK_DIMENSION_SIZE, "%s%s%s%s", multiplied ? above : "1",
             divided > 1 ? "/("
             : divided   ? "/"
                         : "",
             below, divided > 1 ? ")" : "");
    return text;
}
