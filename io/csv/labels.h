/* The names and the units in a header: "x (kpc)", "vx [km/s]", "xdot", or a row of units below the names. */
#pragma once

#include "io/csv/split.h"

/* Without the first, the other columns keep a unit as part of their name unless the state has units too. */
enum label_rules { TAKES_ALL_UNITS = 1, TAKES_VELOCITY_ALIASES = 2 };

/* Splits a line into bare names, and as many units, which are empty where there is none. */
bool kdkio_csv_split_labels(const char *line, char separator, unsigned rules, struct cells *names,
                            struct cells *units);
/* The same for a line of units, in brackets or not. */
bool kdkio_csv_split_units(const char *line, char separator, struct cells *units);
/* How many of the cells are units, and not just numbers. */
int kdkio_csv_count_units(const struct cells *cells);
/* A line of dashes, as between a header and its rows. */
bool kdkio_csv_is_rule(const char *line);
