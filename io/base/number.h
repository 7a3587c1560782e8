/* Numbers as text, with a point for the decimal mark. kdk_io_format_number goes the other way. */
#pragma once

#include <stdbool.h>

#include <kickdrift/io_private.h>

/* Reads a decimal number, nan or inf, with blanks around it, U+2212 for minus, or Fortran's D. */
bool kdkio_parse_number(const char *text, double *value);
/* Reads an integer written just as printf would write it, so that nothing is lost by storing it as one. */
bool kdkio_parse_exact_integer(const char *text, int64_t *value);
/* Cuts white space off both ends. */
char *kdkio_trim(char *text);
