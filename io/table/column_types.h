/* The narrowest type that holds a column of text without loss. */
#pragma once

#include <stdbool.h>

#include <kickdrift/io.h>

/* Doubles, so that ranks can take their maximum. */
struct column_stats {
    double not_boolean, not_integer, not_real, not_utf8; /* 1 if some cell of the column rules that out */
    double not_plain; /* the same for numbers as any program reads them, or blanks */
    double has_blank; /* the others above leave such cells out */
    double longest;   /* cell, in bytes */
};

/* Adds the cells of some rows to the stats of each of their columns. */
void kdkio_scan_cells(const char *text, size_t rows, int columns, struct column_stats *stats);
/* It is no narrower than a declared datatype, which may be NULL. */
kdk_column_type kdkio_narrowest_type(struct column_stats stats, const char *datatype);
/* The same without one, where a blank is a missing number. With a unit, 5e10 is no identifier. */
kdk_column_type kdkio_narrowest_masked_type(struct column_stats stats, bool has_unit);
