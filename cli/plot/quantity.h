/* What a picture can show of a body: a column, something that follows from its state, or the frame's time. */
#pragma once

#include <string.h>

#include "cli/options/options.h"

enum { NO_COLUMN = -1, BLOCK_ROWS = 4096 };

/* At most BLOCK_ROWS rows of a table. */
struct block {
    kdk_table *table;
    size_t frame, first, count;
    double time;
};

struct quantity {
    const char *label;             /* lasts as long as the table */
    int column;                    /* or NO_COLUMN, and then */
    const struct formula *formula; /* or NULL for the frame's time */
    bool is_position, is_length;
    double period;    /* at which it wraps, or 0 */
    const char *unit; /* or NULL; it lasts as the label does */
};

/* A column of the table goes before a formula of its name. */
bool quantity_find(struct quantity *quantity, const kdk_table *table, const char *name);
/* A value for each row; NaN for text that is no number. */
bool quantity_read(const struct quantity *quantity, const struct block *block, double *values);

#define SECTION_BODY_COLUMN "body_index"

/* A section's rows are not bodies, but their crossings of a surface. */
bool is_section(const kdk_table *table);
/* If the rows share one position, replaces the default axes with two that lie in that surface. */
bool section_choose_axes(const struct block *block, struct quantity axes[2]);

static inline bool is_same_unit(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
