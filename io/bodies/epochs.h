/* Relates the dates in a file of elements, which are often Julian, to the run's clock. */
#pragma once

#include "io/table/input.h"

#define MJD_ZERO 2400000.5

struct calendar {
    const struct input *input;
    int epoch_column, tp_column;
    bool starts_at_epoch; /* the run has no t0, and the file has epochs */
    double first_epoch;   /* NaN until a row has given it */
    double day;           /* in the run's time; NaN if that is unknown */
    bool was_carried;     /* the last row, from another epoch to its start */
};

/* From the first comets on record to some centuries ahead. */
bool kdkio_is_julian(double date);
/* A date within a century of a modified Julian one, which may be NaN, is of that kind too. */
double kdkio_as_julian(double date, double modified);
/* The length of a day, if gm is the Sun's in au and one of the usual units of time; else NaN. */
double kdkio_day_from_gm(double gm);
/* The time from a row's tp, or without one from its epoch, to its start. What the row lacks is NaN. */
bool kdkio_time_elapsed(struct calendar *calendar, size_t row, double epoch, double tp, double start,
                        double *elapsed);
