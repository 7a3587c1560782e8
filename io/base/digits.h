/* Numbers to text and back, by C++'s <charconv>, which knows no locale. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* These write no NUL, and give the end. 32 bytes are always enough. The first writes what "%.*g" would, and
 * the second the fewest digits that read back as the same double. */
char *kdkio_write_digits(char *text, double value, int digits);
char *kdkio_write_shortest(char *text, double value);
/* Reads a decimal number, nan or inf, with no + before it. Gives its end, or NULL. */
const char *kdkio_read_digits(const char *text, double *value);

#ifdef __cplusplus
}
#endif
