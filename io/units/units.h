/* The units of a run: a length and a time. Masses are in kg and charges in C. */
#pragma once

#include "io/units/parse.h"

enum { WHAT_SIZE = 1024 };

struct units {
    const char *text; /* as it was given; NULL for a run without units */
    struct unit length, other;
    bool other_is_speed; /* or else a time */
};

/* The text must outlive the units. Messages start with `what`, here and below. */
bool kdkio_units_read(const char *what, const char *text, struct units *units);
/* Gives `text`, or "" if that is no unit. */
const char *kdkio_dimension_of_unit(char text[KDK_DIMENSION_SIZE], const char *unit);
/* `dimension` is one such as "L/T", or a unit that no run changes, such as "deg". */
bool kdkio_unit_for(const struct units *units, const char *dimension, struct unit *unit);
/* What turns values in some unit into the run's. A mass serves for G times one. */
bool kdkio_units_factor(const struct units *units, const char *what, const char *unit, const char *dimension,
                        double *factor);
/* The same for a number with its unit. */
bool kdkio_units_value(const struct units *units, const char *what, const char *measure,
                       const char *dimension, double *value);
