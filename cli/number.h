/* Numbers as text. The command never calls setlocale, so the decimal mark is always a point. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

enum { NUMBER_SIZE = 32 };

/* Reads a decimal number, nan or inf, with blanks around it or Fortran's D for the exponent. */
bool parse_number(const char *text, double *value);
/* Reads an integer written just as printf would write it, so that nothing is lost by storing it as one. */
bool parse_exact_integer(const char *text, int64_t *value);
/* Writes few digits that read back to the same value, and returns text. */
char *format_number(char text[NUMBER_SIZE], double value);

#endif
