#pragma once

#include <stdbool.h>

/* False unless the whole text is a finite number, with a point whatever the host's locale. */
bool kdki_read_number(const char *text, double *value);
