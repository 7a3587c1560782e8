/* What a writer is told of a file before its first row. */
#pragma once

#include <kickdrift/io.h>

#include "io/description/forces.h"
#include "io/description/schedule.h"
#include "io/table/column_types.h"
#include "io/table/schema.h"

struct contents {
    const struct options *options;
    const struct schedule *schedule;
    const struct forces *forces;
    const struct schema *schema;
    size_t bodies;
    const char *method;               /* without aliases */
    const char *description;          /* without the keys of delivery */
    const struct column_stats *stats; /* of the text columns, if the format asks for them */
    bool is_section;                  /* the last two columns say whose crossing a row is, and when */
};
