/* Brings an input's numbers into the system's. */
#include "io/bodies/bodies.h"

#include <string.h>

#include "io/table/continuation.h"

bool kdkio_column_factor(const struct partition *partition, int column, const char *dimension,
                         const char *use, double *factor)
{
    const struct input *input = partition->input;
    const char *unit = input->schema.units[column];
    const double inside = scale_of(partition, dimension);
    *factor = 1 / inside;
    if (!unit) return true;
    char what[WHAT_SIZE];
    snprintf(what, sizeof what, "%.400s: the column %.80s%s%s%s", input->name, input->schema.names[column],
             use ? ", as " : "", use ? use : "", use ? "," : "");
    struct units units = {.text = dimension};
    /* Angles and pure numbers are the same in every run. */
    const bool found = (strcmp(dimension, "deg") == 0 || strcmp(dimension, "1") == 0 ||
                        kdkio_units_at_hand(partition->forces, what, &units)) &&
                       kdkio_units_factor(&units, what, unit, dimension, factor);
    *factor /= inside;
    return found;
}

/* The time of a frame has no column, and is in the units of the state. */
bool kdkio_time_factor(const struct input *input, const struct units *units, double *factor)
{
    const struct schema *schema = &input->schema;
    const int t = kdkio_find_computed(schema, "t");
    const char *unit = t == NO_COLUMN ? NULL : schema->units[t],
               *speed = schema->has_velocity ? schema->units[schema->dimension] : NULL;
    double length = 1;
    *factor = 1;
    if (!units->text) return true;
    if (unit) return kdkio_units_factor(units, "the column t", unit, "T", factor);
    if (speed && schema->units[0] &&
        !(kdkio_units_factor(units, input->name, schema->units[0], "L", &length) &&
          kdkio_units_factor(units, input->name, speed, "L/T", factor)))
        return false;
    *factor = length / *factor;
    return true;
}
