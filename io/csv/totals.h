/* The row of sums or means that a spreadsheet puts below a table. */
#pragma once

#include "io/table/input.h"

/* Fails at a row that is labelled as one, or at a last row that adds up the others. */
bool kdkio_csv_refuse_totals(struct input *input);
