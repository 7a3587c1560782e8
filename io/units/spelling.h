/* The spellings of astropy and FITS that UDUNITS' grammar lacks, and those that it would misread. */
#pragma once

#include <stdbool.h>

enum { LONGEST_UNIT = 120, RESPELT_SIZE = 2 * LONGEST_UNIT + 2 };

/* False if the text can be no unit. */
bool kdkio_respell_unit(const char *text, char respelt[RESPELT_SIZE]);
