/* Sorts a journal of rows in bounded memory, by merging the runs in which they already rise. */
#pragma once

#include "io/checkpoint/journal.h"

/* Takes at most BLOCK_ROWS rows. */
typedef bool row_sink(void *context, const double *rows, size_t count);

struct merge {
    size_t width;       /* the doubles in a row, whose first is the key */
    const char *beside; /* as for kdkio_journal_open_temporary */
    row_sink *sink;
    bool (*goes_on)(void *context); /* asked now and then; records a failure if not */
    void *context;
};

/* Gives the sink all rows by rising key, and those with one key in the journal's order. */
bool kdkio_merge(const struct journal *journal, const struct merge *merge);
