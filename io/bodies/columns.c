/* Reads an input's rows, and brings their numbers into the system's. */
#include "io/bodies/bodies.h"

#include <string.h>

bool kdkio_next_row(struct cursor *at)
{
    struct input *input = at->input;
    if (at->next == at->end) return false;
    at->row = at->next++;
    if (++at->index < at->block.count) {
        at->text = kdkio_skip_cells(at->text, (size_t)input->schema.texts);
        return true;
    }
    at->block = (struct rows){.frame = input->frames - 1,
                              .first = at->row,
                              .count = kdkio_block_rows(at->row, at->end),
                              .text = ""};
    if (input->reader && !input->read(input, &at->block)) return false;
    at->index = 0;
    at->text = at->block.text;
    return true;
}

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
