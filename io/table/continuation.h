/* Our own output as an input: how it is told from a user's file, and what a run takes over from it. The
 * browser links these too. */
#pragma once

#include "io/table/input.h"

/* Marks the columns that an earlier run computed, and finds the time of the last frame. */
bool kdkio_recognize_output(struct input *input);
/* The column of this name if it is so marked, or else NO_COLUMN. */
int kdkio_find_computed(const struct schema *schema, const char *name);
/* Whether a result leaves the column out. It may be NO_COLUMN. */
bool kdkio_is_stale(const struct schema *schema, int column);
/* The stop or doubt that a row of an output brings into a run, if any, and then also its time or NaN. */
kdk_body_status kdkio_kept_status(const struct cursor *at, double *time);
/* Appends the user's columns to a result that has its numbers, and says which of the input's texts those are.
 * One whose name is taken gets another. */
bool kdkio_pass_columns(struct schema *result, const struct schema *from, bool is_series,
                        bool passes[MAX_COLUMNS]);
