#include "digits.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

extern "C" {
#include "c_locale.h"
}

char *kdkio_write_digits(char *text, double value, int digits)
{
    return std::to_chars(text, text + 31, value, std::chars_format::general, digits).ptr;
}

/* Left to choose, it would give the count 100000 an exponent. */
char *kdkio_write_shortest(char *text, double value)
{
    const bool is_plain = value == 0 || (std::fabs(value) >= 1e-4 && std::fabs(value) < 1e16);
    return std::to_chars(text, text + 31, value,
                         is_plain ? std::chars_format::fixed : std::chars_format::scientific)
        .ptr;
}

/* Apple's library has no from_chars for a double, and it gives no value for 1e-400 or 1e400, which should
 * round to 0 and to infinity. strtod is slower, and would also take blanks, a plus sign and hexadecimal
 * numbers. */
const char *kdkio_read_digits(const char *text, double *value)
{
#ifdef __cpp_lib_to_chars
    const auto read = std::from_chars(text, text + std::strlen(text), *value);
    if (read.ec != std::errc::result_out_of_range) return read.ec == std::errc() ? read.ptr : nullptr;
#endif
    if (std::strchr("+ \t\n\v\f\r", *text)) return nullptr;
    const char *digits = text + (*text == '-');
    const bool is_hexadecimal = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    char *rest;
    USE_C_LOCALE;
    *value = is_hexadecimal ? 0 : std::strtod(text, &rest);
    return is_hexadecimal ? digits + 1 : rest > text ? rest : nullptr;
}
