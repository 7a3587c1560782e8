/* Named per-body columns. They are doubles in every precision, so that a frequency keeps its digits. */
#pragma once

#include "core/state/system.h"

/* Gives the column's place among the system's arrays. */
kdk_status kdki_find_column(const kdk_system *system, const char *name, int *place);
bool kdki_is_column(const body_array *array);
/* Has the next step check the columns of these bodies. */
void kdki_note_new_values(kdk_system *system, size_t first, size_t count);
/* Makes that the one column with this spec. */
void kdki_respecify_column(kdk_system *system, int place, const array_spec *spec);
/* Gives the force between bodies a column of its strengths, if they are one number. */
kdk_status kdki_need_strengths(kdk_system *system);
