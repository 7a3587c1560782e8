/* The narrowest HDF5 type that holds a column of text without loss. */
#ifndef CLI_COLUMN_TYPES_H
#define CLI_COLUMN_TYPES_H

#include "cli/job.h"

enum column_type { INTEGER_COLUMN, REAL_COLUMN, TEXT_COLUMN };

/* All ranks call this. It gives a type for each text column of the frame. */
bool find_column_types(const struct job *job, enum column_type types[MAX_COLUMNS]);

#endif
