/* The public view of an input, or of the block of rows that a job is writing. */
#pragma once

#include <kickdrift/io.h>

#include "io/table/contents.h"
#include "io/table/rows.h"

/* The schema must outlive the table, which kdk_table_close frees. NULL on failure. */
kdk_table *kdkio_table_of_blocks(const struct contents *contents, size_t frames);
/* Makes these rows the ones that can be read, or none for NULL. */
void kdkio_table_show(kdk_table *table, const struct rows *block);
