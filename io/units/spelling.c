#include "io/units/spelling.h"

#include <string.h>

#define DIGITS "0123456789"

static const struct {
    const char *from, *to;
    bool raised;
} marks[] = {{"⁰", "0", true},   {"¹", "1", true},      {"²", "2", true},   {"³", "3", true},
             {"⁴", "4", true},   {"⁵", "5", true},      {"⁶", "6", true},   {"⁷", "7", true},
             {"⁸", "8", true},   {"⁹", "9", true},      {"⁻", "-", true},   {"⁺", "+", true},
             {"−", "-", false},  {"×", " ", false},     {"**", "^", false}, {"*", " ", false},
             {"\t", " ", false}, {"\u00a0", " ", false}};

enum { MARKS = sizeof marks / sizeof *marks };

static void replace_marks(const char *text, char *plain)
{
    for (bool raised = false; *text;) {
        size_t i = 0;
        while (i < MARKS && strncmp(text, marks[i].from, strlen(marks[i].from)) != 0) i++;
        if (i < MARKS && marks[i].raised && !raised) *plain++ = '^';
        raised = i < MARKS && marks[i].raised;
        *plain++ = *(i < MARKS ? marks[i].to : text);
        text += i < MARKS ? strlen(marks[i].from) : 1;
    }
    *plain = '\0';
}

/* Copies a whole power without its brackets, as in s^(-1) and s^{-1}. */
static bool copy_power(const char **text, char **out)
{
    const char *bracket = **text ? strchr("({", **text) : NULL, *power = *text + (bracket != NULL);
    const size_t sign = strspn(power, "+-"), length = sign + strspn(power + sign, DIGITS);
    *out = (char *)memcpy(*out, power, length) + length;
    *text = power + length + (bracket && power[length]);
    return length > sign && length <= sign + 2 &&
           (bracket ? power[length] == (*bracket == '(' ? ')' : '}')
                    : !(power[length] == '.' && strspn(power + length + 1, DIGITS)));
}

bool kdkio_respell_unit(const char *text, char respelt[RESPELT_SIZE])
{
    char plain[RESPELT_SIZE], *out = respelt;
    if (strlen(text) > LONGEST_UNIT) return false;
    replace_marks(text, plain);
    int depth = 0;
    for (text = plain + strspn(plain, " "); *text;) {
        const char c = *text++;
        /* Its scanner prints what it cannot match, and takes km-s for a product. */
        if ((unsigned char)c < ' ' || (c == '-' && !strspn(text, DIGITS))) return false;
        if ((depth += (c == '(') - (c == ')')) < 0) return false;
        if (c == '/' && out == respelt) *out++ = '1';
        if (c != ' ' || (*text && !strchr(" )", *text) && out[-1] != '(')) *out++ = c;
        if (c == '^' && !copy_power(&text, &out)) return false;
    }
    *out = '\0';
    return out > respelt;
}
