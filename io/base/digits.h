/* Numbers to text and back, by C++'s <charconv>: the results of printf and strtod, several times as fast. */
#ifndef IO_BASE_DIGITS_H
#define IO_BASE_DIGITS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Writes what "%.*g" would, without a NUL, and gives the end. 32 bytes are always enough. */
char *kdkio_write_digits(char *text, double value, int digits);
/* Reads a decimal number that is in range and has no + before it. Gives its end, or NULL. */
const char *kdkio_read_digits(const char *text, const char *end, double *value);

#ifdef __cplusplus
}
#endif
#endif
