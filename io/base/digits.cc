#include "digits.h"

#include <charconv>
#include <cmath>
#include <cstring>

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

const char *kdkio_read_digits(const char *text, double *value)
{
    const char *end = text + std::strlen(text);
    auto read = std::from_chars(text, end, *value);
    /* It gives no value for 1e-400 or 1e400, which should round to 0 and to infinity. */
    if (long double wide = 0; read.ec == std::errc::result_out_of_range) {
        read = std::from_chars(text, end, wide);
        *value = static_cast<double>(wide);
    }
    return read.ec == std::errc() ? read.ptr : nullptr;
}
