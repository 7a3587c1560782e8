#include "digits.h"

#include <charconv>

char *kdkio_write_digits(char *text, double value, int digits)
{
    return std::to_chars(text, text + 31, value, std::chars_format::general, digits).ptr;
}

const char *kdkio_read_digits(const char *text, const char *end, double *value)
{
    const auto [rest, error] = std::from_chars(text, end, *value);
    return error == std::errc() ? rest : nullptr;
}
