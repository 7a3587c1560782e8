/* The place of a mistake, and the one token that has a value. */
#include "core/formula/parser.h"

#include "core/base/number.h"

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

kdk_status kdki_fail_at(const char *text, size_t byte, const char *format, ...)
{
    enum { SHOWN = 24 };
    char cause[MESSAGE_SIZE], near[4 * SHOWN + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    kdki_format(cause, format, arguments);
    va_end(arguments);
    size_t character = 1, length = strnlen(text + byte, SHOWN);
    for (size_t i = 0; i < byte; i++) character += !continues_character(text[i]);
    while (length < SHOWN + 3 && continues_character(text[byte + length])) length++;
    for (size_t i = 0; i < length; i++)
        near[i] = (char)((unsigned char)text[byte + i] < ' ' ? ' ' : text[byte + i]);
    if (length == 0) return FAIL(KDK_ERROR_ARGUMENT, "at the end of the formula: %s", cause);
    return FAIL(KDK_ERROR_ARGUMENT, "at character %zu of the formula, '%s%s': %s", character, near,
                text[byte + length] ? "..." : "", cause);
}

double kdki_read_literal(parser *self)
{
    const char *start = next_token(self);
    char digits[400];
    size_t count = 0;
    for (; self->at < self->end && count + 1 < sizeof digits; self->at++) {
        const char byte = *self->at;
        const bool is_sign = (byte == '+' || byte == '-') && (count == 0 || (digits[count - 1] | 32) == 'e');
        if (!is_digit(byte) && !is_sign && !strchr(".eE_", byte)) break;
        if ((byte | 32) == 'e' && !is_digit(self->at[1]) && self->at[1] != '+' && self->at[1] != '-') break;
        if (byte != '_') digits[count++] = byte;
    }
    digits[count] = '\0';
    double value;
    if (!kdki_read_number(digits, &value))
        (void)REFUSE(start, isinf(value) ? "the number is too large" : "expected a number");
    return value;
}
