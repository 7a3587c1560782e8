/* Chooses the scale at which a run's numbers are near 1. */
#include "io/bodies/bodies.h"

#include <math.h>

#include "io/base/failure.h"
#include "io/table/element_names.h"

/* Square and cube roots of 2^SHIFT are exact. Few orbits take more steps than the second number. */
enum { SHIFT = 6, STEPS_IN_AN_ORBIT = 4096 };

/* Raises *largest to the column's largest magnitude, in the run's units. Generated bodies are near 1 in
 * theirs. */
static bool take_largest(const struct partition *partition, int column, const char *dimension,
                         double *largest)
{
    struct input *input = partition->input;
    double factor;
    if (!kdkio_column_factor(partition, column, dimension, NULL, &factor)) return false;
    if (!input->reader) *largest = factor;
    for (struct cursor at = {input, .end = input->count}; input->reader && kdkio_next_row(&at);) {
        const double size =
            fabs(kdkio_rows_number(&input->schema, &at.block, at.index, at.text, column) * factor);
        if (isfinite(size)) *largest = fmax(*largest, size);
    }
    return !kdkio_has_failed();
}

static int exponent_near(double size)
{
    return isnormal(size) ? SHIFT * (int)floor(ilogb(size) / (double)SHIFT) : 0;
}

bool kdkio_choose_scale(const struct partition *partition, struct scale *scale)
{
    const struct schema *schema = partition->schema;
    const struct options *options = partition->options;
    double length = 0, speed = 0;
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++)
        if (!(column < schema->dimension ? take_largest(partition, column, "L", &length)
                                         : take_largest(partition, column, "L/T", &speed)))
            return false;
    int elements[ELEMENTS];
    if (!kdkio_find_elements(schema, elements) &&
        !take_largest(partition, elements[elements[ELEMENT_Q] != NO_COLUMN ? ELEMENT_Q : ELEMENT_A], "L",
                      &length))
        return false;

    const double times[] = {length / speed, STEPS_IN_AN_ORBIT * options->dt.value,
                            options->until.value - options->t0.value};
    double time = NAN;
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        if (isnormal(times[i])) time = fmin(time, fabs(times[i]));
    *scale = (struct scale){exponent_near(length > 0 ? length : speed * time), exponent_near(time)};
    return true;
}
