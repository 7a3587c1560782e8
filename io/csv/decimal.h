/* Decimal commas. The rest of the file must show what 1,234 or 1.234 means: it is never guessed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The first line with each kind of number, or 0. */
struct decimal_marks {
    size_t point;
    size_t ambiguous_point; /* one that could be a thousands separator */
    size_t comma;
    size_t certain_comma; /* one that cannot be a thousands separator */
};

/* Reads a number with either mark, and notes which it has. */
bool kdkio_read_decimal(char *cell, size_t line, struct decimal_marks *marks, double *value);
/* Fails if either mark of the state's numbers could be a thousands separator. */
bool kdkio_check_decimal_marks(const struct decimal_marks *marks, char separator, const char *file);
/* Gives points to those columns of text that hold only numbers with decimal commas. */
void kdkio_respell_decimal_commas(char *text, size_t rows, int columns, const struct decimal_marks *state,
                                  char separator);
