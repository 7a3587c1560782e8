/* The row of sums or means that a spreadsheet puts below a table. */
#pragma once

#include "io/table/input.h"

/* Warns if the last row is labelled as one. */
bool kdkio_csv_warn_of_totals(struct input *input);
