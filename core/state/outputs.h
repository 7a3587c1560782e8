/* The per-body arrays that users see. */
#pragma once

#include "core/state/system.h"

/* The array that has this output, even an idle one; or NULL. */
const body_array *kdki_find_output(const kdk_system *system, const char *name);
void kdki_read_output(const kdk_system *system, const body_array *array, size_t first, size_t count,
                      double *values);
